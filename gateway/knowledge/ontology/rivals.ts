import { stepList } from './lineage.ts';
import { onceEach, type Property, stableId, type Step } from './model.ts';

/** What a rule is about. */
const EVERY_OBJECT = '';

const objectOf = onceEach((step: Step) =>
  'fix' in step ? JSON.stringify(step.fix.match) : EVERY_OBJECT,
);

export type Rivals = ReturnType<typeof indexRivals>;

/** Fixes to different objects do not bear on each other. All other steps of a property do. */
export function indexRivals(steps: Property['steps']) {
  const places = new Map<string, number>();
  const byObject = new Map<string, string[]>();
  let added = 0;

  function add(id: string, step: Step): void {
    if (places.has(id)) return;
    places.set(id, added++);
    const object = objectOf(step);
    byObject.set(object, [...(byObject.get(object) ?? []), id]);
  }

  for (const [id, step] of stepList(steps)) add(id, step);
  return {
    add,
    remove(id: string, step: Step): void {
      places.delete(id);
      const others = byObject.get(objectOf(step))?.filter((other) => other !== id);
      byObject.set(objectOf(step), others ?? []);
    },
    /** Names the steps that bear on this one, in their order. */
    of(step: Step): string {
      if ('rule' in step) return stableId([...places.keys()]);
      const ids = [EVERY_OBJECT, objectOf(step)].flatMap((object) => byObject.get(object) ?? []);
      return stableId(ids.sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0)));
    },
  };
}
