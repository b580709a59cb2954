import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { generateKeyPairSync } from 'node:crypto';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { packExtension } from '../../gateway/app/extension-tools.ts';
import { openTestWorkspace } from '../support/workspace.ts';

export const KB = 'Workshop';
export const PACKAGES = realpathSync(path.join(import.meta.dirname, '../../node_modules'));
export const UNRULY = path.join(import.meta.dirname, 'unruly-server.mjs');

export const official = (name) => `${PACKAGES}/@modelcontextprotocol/server-${name}/dist/index.js`;

export function tool(name, description = `The ${name} tool.`) {
  const text = { type: 'string' };
  const properties = { deed: text, text, kb: text, number: { type: 'number' } };
  return { name, description, inputSchema: { type: 'object', properties, required: ['deed'] } };
}

export const offering = (...tools) => ({ pages: [{ tools }] });

/** The command lines of the processes that name this folder. */
export function processesIn(folder) {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      } catch {
        return [];
      }
    })
    .filter((line) => line.includes(folder));
}

export async function review(workspace, connector, name, terms = {}) {
  const { tools } = await workspace.run('connector.inspect', { connector });
  const { pin } = tools.find(({ definition }) => definition.name === name);
  return workspace.run('connector.review', { connector, tool: name, pin, readers: [], ...terms });
}

export async function openWorkshop(options = {}) {
  const workspace = await openTestWorkspace(options);
  onTestFinished(() => workspace.close());
  await workspace.run('kb.create', { name: KB });
  return workspace;
}

/** Adds the connector `odd`, and reviews the tools named in `reviews`. */
export async function addUnruly(workspace, reviews = {}, more = {}) {
  const plan = (value) => workspace.file('odd/plan.json', JSON.stringify(value));
  const folder = path.dirname(plan(offering(tool('get'), tool('put'))));
  const launch = {
    command: ['node', UNRULY, folder],
    readable: [import.meta.dirname],
    writable: [folder],
  };
  await workspace.run('connector.add', { connector: 'odd', ...launch, ...more });
  for (const [name, terms] of Object.entries(reviews)) await review(workspace, 'odd', name, terms);
  const log = path.join(folder, 'calls');
  const calls = () =>
    existsSync(log)
      ? readFileSync(log, 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  return { plan, folder, calls, processes: () => processesIn(folder) };
}

export const newPublisher = () =>
  generateKeyPairSync('ed25519', {
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  });

/** Packs a folder under a new key, trusts that key, and installs the bundle. */
export async function installFolder(workspace, folder, input = {}) {
  const { publicKey, privateKey } = newPublisher();
  const { bundle, name } = await packExtension(folder, privateKey);
  await workspace.run('publisher.trust', { publisher: `Maker of ${name}`, publicKey });
  const file = workspace.file(`${name}.sallyext`, bundle);
  await workspace.run('extension.install', { path: file, ...input });
}

/** The files that the manual's page on extensions has its reader write. */
export function sourceFromManual(workspace) {
  const page = readFileSync(path.join(import.meta.dirname, '../../docs/extensions.md'), 'utf8');
  const files = [...page.matchAll(/`(glossary\/[\w.]+)`:\n\n```\w+\n(.*?)```/gs)];
  return path.dirname(files.map(([, name, text]) => workspace.file(name, text))[0]);
}

/** A publisher, and a folder of theirs with the unruly server and one deny rule in it. */
export function extensionSource(workspace, more = {}) {
  const keys = newPublisher();
  const manifest = {
    ...{ name: 'odd', version: '1.0', description: 'For tests.' },
    server: { command: ['node', 'lib/server.mjs', '{data}'], folders: { data: 'write' } },
    rules: [{ name: 'No lists', effect: 'deny', operations: ['source.list'] }],
    ...more,
  };
  workspace.file('source/lib/server.mjs', readFileSync(UNRULY));
  const source = path.dirname(workspace.file('source/extension.json', JSON.stringify(manifest)));
  const data = path.dirname(
    workspace.file('data/plan.json', JSON.stringify(offering(tool('get')))),
  );
  return { ...keys, source, data };
}
