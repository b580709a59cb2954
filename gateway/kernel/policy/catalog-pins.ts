import type { Catalog } from '../../contract/catalog.ts';
import { SYSTEM_ACTOR } from '../../contract/names.ts';
import { digestOf } from '../../formats/digest.ts';
import { schemaOf } from '../../formats/input-shapes.ts';
import type { Core } from '../core.ts';

export type CatalogPins = ReturnType<typeof createCatalogPins>;

/** Hashes of what each entry lets a caller do. Rewording a summary changes none of them. */
export function createCatalogPins(catalog: Catalog) {
  let pins: Map<string, string> | undefined;
  let whole: string | undefined;

  function all(): Map<string, string> {
    return (pins ??= new Map(
      [...catalog].map(([name, { summary, input, result, ...entry }]) => {
        const schema = schemaOf(input);
        return [name, digestOf({ ...entry, escalate: 'escalate' in entry, input: schema })];
      }),
    ));
  }

  return {
    hash: () => (whole ??= digestOf(Object.fromEntries(all()))),
    pin: (names: string[]) => digestOf(names.map((name) => [name, all().get(name) ?? null])),
  };
}

/** Inside a commit. An upgrade that changes what can be called shows in the log. */
export function recordCatalog({ settings, pins, log }: Core): void {
  const hash = pins.hash();
  if (settings.get().catalogHash === hash) return;
  settings.set('catalogHash', hash);
  log.append({ event: { type: 'catalog.set', hash }, actor: SYSTEM_ACTOR });
}
