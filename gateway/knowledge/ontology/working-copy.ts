import { freeze } from 'immer';
import type { Ontology } from './model.ts';

type Branching = Record<string, unknown>;

export function valueAt(ontology: Ontology, path: string[]): unknown {
  return path.reduce<unknown>((value, key) => (value as Branching | undefined)?.[key], ontology);
}

/** Copies each record once, however many of its values are set. */
export function workingCopy(start: Ontology) {
  const ontology = { ...start };
  const copied = new Set<unknown>();
  return {
    ontology,
    /** `undefined` removes the value. */
    set(path: string[], value: unknown): void {
      let record: Branching = ontology;
      for (const key of path.slice(0, -1)) {
        const child = record[key];
        if (!copied.has(child)) {
          record[key] = { ...(child as Branching) };
          copied.add(record[key]);
        }
        record = record[key] as Branching;
      }
      const key = path.at(-1) ?? '';
      if (value === undefined) Reflect.deleteProperty(record, key);
      else record[key] = value;
    },
    done: (): Ontology => freeze(ontology, true),
  };
}
