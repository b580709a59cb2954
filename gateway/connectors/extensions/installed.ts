import { rmSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { SallyportError } from '../../contract/errors.ts';
import type { DenyRule } from '../../contract/policy.ts';
import type { Kernel } from '../../kernel/kernel.ts';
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
  revoked: number;
}

export interface Extension extends Omit<Row, 'header'> {
  /** Absent when what the ledger holds is not what its publisher signed. */
  signed?: Header;
}

function checked({ header, ...row }: Row): Extension {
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

export function createInstalled({ ledger, catalog }: Kernel, home: string) {
  const { db } = ledger;
  const selectPublishers = db.prepare<[], Publisher>(
    'SELECT name, public_key AS publicKey FROM publishers ORDER BY name',
  );
  const select = db.prepare<[], Row>(
    `SELECT name, publisher, public_key AS publicKey, header, revoked FROM extensions ORDER BY rowid`,
  );
  const selectContents = db
    .prepare<[string], Buffer>('SELECT contents FROM extensions WHERE name = ?')
    .pluck();
  const all = ledger.cached(() => select.all().map(checked));
  // In the workspace, which no connector can be granted.
  const unpacked = path.join(home, 'unpacked');
  rmSync(unpacked, { recursive: true, force: true });

  const find = (name: string) => all.get().find((extension) => extension.name === name);

  return {
    all: () => all.get(),
    find,
    publishers: () => selectPublishers.all(),
    rules: () => all.get().flatMap(rulesOf),
    changed(): void {
      all.drop();
      catalog.changed();
    },

    /** Checks the bundle again, and lays out a fresh copy of its files for one run of its server. */
    async unpack(name: string) {
      const { signed, revoked } = find(name) ?? {};
      const isTrusted = selectPublishers.all().some((one) => one.publicKey === signed?.publisher);
      const contents = selectContents.get(name);
      if (!signed || !contents || revoked || !isTrusted) {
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
