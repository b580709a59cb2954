import { rmSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { SallyportError } from '../../contract/errors.ts';
import type { Assistant } from '../../contract/operations/drawer.ts';
import type { ExtensionManifest } from '../../contract/operations/extensions.ts';
import type { DenyRule } from '../../contract/policy.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { By } from '../registry.ts';
import { filesOf, signedHeader, type Header } from './bundle.ts';

export interface Publisher {
  name: string;
  publicKey: string;
}

interface Row {
  name: string;
  publisher: string;
  publicKey: string;
  header: string;
  kbs: string;
  revoked: number;
}

export interface Extension extends Pick<Row, 'name' | 'publisher' | 'publicKey'> {
  kbs: string[];
  revoked: boolean;
  /** Absent when what the ledger holds is not what its publisher signed. */
  signed?: Header;
}

export type Retriever = NonNullable<ExtensionManifest['retriever']> & { name: string };

function checked({ header, kbs, ...stored }: Row, revoked: boolean): Extension {
  const row = { ...stored, revoked, kbs: JSON.parse(kbs) as string[] };
  try {
    const signed = signedHeader(header);
    const isSame = signed.publisher === row.publicKey && signed.manifest.name === row.name;
    return isSame ? { ...row, signed } : row;
  } catch {
    return row;
  }
}

/** Nobody can say what a damaged extension denied, so it denies agents everything. */
function rulesOf({ name, signed }: Extension): DenyRule[] {
  const rules = signed?.manifest.rules ?? [{ name: 'damaged', effect: 'deny', who: 'agents' }];
  return rules.map((rule) => ({ ...rule, name: `${rule.name} (extension ${name})` }));
}

export type Installed = ReturnType<typeof createInstalled>;

export function createInstalled({ ledger, log, catalog, locks }: Kernel, home: string) {
  const { db } = ledger;
  const selectPublishers = db.prepare<[], Publisher>(
    'SELECT name, public_key AS publicKey FROM publishers ORDER BY name',
  );
  const select = db.prepare<[], Row>(
    `SELECT name, publisher, public_key AS publicKey, header, kbs, revoked
       FROM extensions ORDER BY rowid`,
  );
  const selectContents = db
    .prepare<[string], Buffer>('SELECT contents FROM extensions WHERE name = ?')
    .pluck();
  const markRevoked = db.prepare('UPDATE extensions SET revoked = 1 WHERE name = ?');
  const deletePublisher = db.prepare('DELETE FROM publishers WHERE public_key = ?');
  /** The names of extensions, and the keys of publishers, whose revocation is not on disk yet. */
  const unrecorded = new Set<string>();
  const publishers = () =>
    selectPublishers.all().filter(({ publicKey }) => !unrecorded.has(publicKey));
  const all = ledger.cached(() => {
    const trusted = new Set(publishers().map(({ publicKey }) => publicKey));
    const isRevoked = ({ revoked, name, publicKey }: Row) =>
      revoked !== 0 || unrecorded.has(name) || !trusted.has(publicKey);
    return select.all().map((row) => checked(row, isRevoked(row)));
  });
  // In the workspace, which no connector can be granted.
  const unpacked = path.join(home, 'unpacked');
  rmSync(unpacked, { recursive: true, force: true });

  const find = (name: string) => all.get().find((extension) => extension.name === name);
  const live = () =>
    all
      .get()
      .flatMap(({ signed, revoked, ...rest }) => (signed && !revoked ? { ...rest, signed } : []));

  const usable = () => (locks.extensions ? [] : live());

  function changed(): void {
    all.drop();
    catalog.changed();
  }

  /** It holds at once, even on a full disk. */
  function insist(subject: string, write: () => void): Promise<void> {
    unrecorded.add(subject);
    changed();
    return ledger.insist(() => {
      write();
      ledger.afterCommit(() => {
        unrecorded.delete(subject);
        changed();
      });
    });
  }

  return {
    all: () => all.get(),
    live,
    find,
    publishers,
    changed,
    rules: () => all.get().flatMap(rulesOf),
    retrievers: (kb: string): Retriever[] =>
      usable().flatMap(({ name, kbs, signed: { manifest } }) =>
        manifest.retriever && kbs.includes(kb) ? { name, ...manifest.retriever } : [],
      ),
    assistants: (): Assistant[] =>
      usable().flatMap(({ name, signed: { manifest } }) =>
        manifest.assistant ? { name: `${name} (extension)`, ...manifest.assistant } : [],
      ),

    revoke: (extension: string, by: By) =>
      insist(extension, () => {
        markRevoked.run(extension);
        log.append({ event: { type: 'extension.revoked' }, ...by, names: { extension } });
      }),
    distrust: ({ name: publisher, publicKey: key }: Publisher, by: By) =>
      insist(key, () => {
        deletePublisher.run(key);
        log.append({ event: { type: 'publisher.revoked', key }, ...by, names: { publisher } });
      }),

    /** Checks the bundle again, and lays out a fresh copy of its files for one run of a program. */
    async unpack(name: string) {
      const signed = live().find((extension) => extension.name === name)?.signed;
      const contents = selectContents.get(name);
      if (!signed || !contents) {
        throw new SallyportError('tampered', `The extension ${name} is revoked or damaged.`);
      }
      const files = await filesOf(signed, contents);
      await mkdir(unpacked, { recursive: true, mode: 0o700 });
      const folder = await mkdtemp(path.join(unpacked, `${name}-`));
      const discard = () => rm(folder, { recursive: true, force: true }).catch(() => undefined);
      try {
        for (const file of files) {
          const target = path.join(folder, file.path);
          const mode = file.executable ? 0o700 : 0o600;
          await mkdir(path.dirname(target), { recursive: true });
          await writeFile(target, file.base64, { encoding: 'base64', flag: 'wx', mode });
        }
      } catch (cause) {
        await discard();
        const message = `The files of ${name} could not be laid out. Check the workspace's disk.`;
        throw new SallyportError('connector_unavailable', message, { cause });
      }
      return { folder, discard };
    },
  };
}
