import type { Catalog } from '../../contract/catalog.ts';
import { SYSTEM_ACTOR } from '../../contract/names.ts';
import type { Operation } from '../../contract/operation.ts';
import { digestOf } from '../../formats/digest.ts';
import { schemaOf } from '../../formats/input-shapes.ts';
import type { Core } from '../core.ts';
import type { LiveCatalog } from './live-catalog.ts';

export type CatalogPins = ReturnType<typeof createCatalogPins>;

/** Hashes of what each entry lets a caller do. Rewording a summary changes none of them. */
export function createCatalogPins(liveCatalog: LiveCatalog) {
  const pins = new WeakMap<Operation, string>();
  let whole: { catalog: Catalog; hash: string } | undefined;

  function pinOf(operation: Operation | undefined): string | null {
    if (!operation) return null;
    const known = pins.get(operation);
    if (known) return known;
    const { summary, input, result, ...entry } = operation;
    const schema = schemaOf(input);
    const pin = digestOf({ ...entry, escalate: 'escalate' in entry, input: schema });
    pins.set(operation, pin);
    return pin;
  }

  return {
    hash(): string {
      const catalog = liveCatalog.get();
      if (whole?.catalog !== catalog) {
        const each = [...catalog].map(([name, operation]) => [name, pinOf(operation)]);
        whole = { catalog, hash: digestOf(Object.fromEntries(each)) };
      }
      return whole.hash;
    },
    pin: (names: string[]) =>
      digestOf(names.map((name) => [name, pinOf(liveCatalog.get().get(name))])),
  };
}

/** Inside a commit. An upgrade that changes what can be called shows in the log. */
export function recordCatalog({ settings, pins, log }: Core): void {
  const hash = pins.hash();
  if (settings.get().catalogHash === hash) return;
  settings.set('catalogHash', hash);
  log.append({ event: { type: 'catalog.set', hash }, actor: SYSTEM_ACTOR });
}
