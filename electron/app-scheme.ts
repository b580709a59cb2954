import fs from 'node:fs/promises';
import path from 'node:path';
import { protocol } from 'electron';

const SCHEME = 'sallyport';
export const APP_URL = `${SCHEME}://app/`;
const PAGE_FOLDER = path.join(import.meta.dirname, '../renderer');

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

/** Must run before the app is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the built page and its assets, and no other file. */
export function serveApp(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const file = url === APP_URL ? 'index.html' : url.slice(APP_URL.length);
    const type = MEDIA_TYPES[path.extname(file)];
    const ours = url.startsWith(APP_URL) && /^(assets\/)?[\w.-]+$/.test(file);
    if (!ours || !type) return new Response(null, { status: 404 });
    return new Response(await fs.readFile(path.join(PAGE_FOLDER, file)), {
      headers: {
        'content-type': type,
        'content-security-policy': CONTENT_SECURITY_POLICY,
        'x-content-type-options': 'nosniff',
        'x-dns-prefetch-control': 'off',
      },
    });
  });
}
