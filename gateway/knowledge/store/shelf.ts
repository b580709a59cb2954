import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { SallyportError } from '../../contract/errors.ts';
import { foldName } from '../../contract/names.ts';
import { sha256Hex } from '../../formats/crypto.node.ts';
import { Store } from './store.ts';

interface KbRow {
  name: string;
  createdMs: number;
}

export function kbRow(store: Store): KbRow | undefined {
  return store.get<KbRow>('SELECT name, created_ms AS createdMs FROM kb');
}

/** The folder of knowledgebases. A name is a user's text, so a file is named by its hash. */
export class Shelf {
  readonly directory: string;
  readonly #byFile = new Map<string, Store>();
  readonly #byName = new Map<string, Store>();

  constructor(directory: string) {
    this.directory = directory;
  }

  #fileOf(name: string): string {
    return path.join(this.directory, `${sha256Hex(foldName(name)).slice(0, 32)}.db`);
  }

  #connect(file: string): Store {
    const store = this.#byFile.get(file) ?? new Store(file);
    this.#byFile.set(file, store);
    return store;
  }

  /** Takes the exact name only, because sessions and policy rules match on it. */
  open(name: string): Store {
    const known = this.#byName.get(name);
    if (known) return known;
    const file = this.#fileOf(name);
    const store = existsSync(file) ? this.#connect(file) : undefined;
    if (!store || kbRow(store)?.name !== name) {
      throw new SallyportError(
        'not_found',
        `There is no knowledgebase "${name}". Check the name with kb.list, or use kb.create.`,
      );
    }
    this.#byName.set(name, store);
    return store;
  }

  /** The file for a name. It is a knowledgebase only once `claim` has been committed. */
  openForCreation(name: string): Store {
    mkdirSync(this.directory, { recursive: true, mode: 0o700 });
    return this.#connect(this.#fileOf(name));
  }

  all(): Store[] {
    if (!existsSync(this.directory)) return [];
    return readdirSync(this.directory)
      .filter((file) => file.endsWith('.db'))
      .map((file) => this.#connect(path.join(this.directory, file)))
      .filter((store) => kbRow(store));
  }

  close(): void {
    for (const store of this.#byFile.values()) store.db.close();
  }
}

export function claim(store: Store, name: string, nowMs: number): void {
  const existing = kbRow(store);
  if (existing) {
    throw new SallyportError(
      'conflict',
      `There is already a knowledgebase "${existing.name}". Choose another name.`,
    );
  }
  store.run('INSERT INTO kb (name, created_ms, stamp) VALUES (?, ?, ?)', name, nowMs, randomUUID());
}

/** Ends a purge: rewrites the file, and drops the log and the copies that migrations made. */
export function scrubIfNeeded(store: Store): void {
  if (!store.number('SELECT needs_scrub FROM kb')) return;
  const { dir, base } = path.parse(store.db.name);
  for (const file of readdirSync(dir)) {
    if (file.startsWith(`${base}.format-`)) rmSync(path.join(dir, file));
  }
  store.db.exec('VACUUM');
  const busy = store.db.pragma('wal_checkpoint(TRUNCATE)', { simple: true });
  if (!busy) store.run('UPDATE kb SET needs_scrub = 0');
}
