import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { TRANSPORT_LIMITS } from '../../contract/limits.ts';

/** The socket lies alone in this folder, whose mode keeps other users out from the start. */
export function socketFolder(home: string): string {
  return path.resolve(home, 'attach');
}

/** Gives `use` an address for the workspace's socket, which holds until its promise settles. */
export async function withSocketAddress<T>(
  home: string,
  use: (address: string) => Promise<T>,
): Promise<T> {
  if (process.platform === 'win32') {
    return use(`\\\\.\\pipe\\sallyport-${hash('sha256', fs.realpathSync.native(home))}`);
  }
  const address = path.join(socketFolder(home), 'socket');
  if (Buffer.byteLength(address) <= TRANSPORT_LIMITS.socketPathBytes) return use(address);

  // Too long for the kernel, so go through a short link. TMPDIR may be as long as the workspace.
  const shortFolder = fs.mkdtempSync('/tmp/sallyport-');
  try {
    fs.symlinkSync(socketFolder(home), path.join(shortFolder, 'link'));
    return await use(path.join(shortFolder, 'link', 'socket'));
  } finally {
    fs.rmSync(shortFolder, { recursive: true });
  }
}
