import { type Expression, ORIGIN, type Reference, referencesIn } from './expression.ts';
import {
  currentLoads,
  type Fix,
  importedProperties,
  type ObjectType,
  onceEach,
  present,
  type Property,
  stableId,
} from './model.ts';

/** What a value is made from. Equal digests over the same rows mean equal values. */
export interface Lineage {
  digest: string;
  /** The ids of the imported properties whose data it can reveal. */
  inputs: ReadonlySet<string>;
}

/** A reference that no value answers: to something that is gone, or to itself. */
export class BrokenReference extends Error {}

export const stepList = onceEach((steps: Property['steps']) => Object.entries(steps));

export type Steps = ReturnType<typeof stepList>;

const knownBeginnings = onceEach<Steps, Map<string, Steps>>(() => new Map());

/** The property's steps up to and including `after`: the same list each time. */
export function stepsUpTo(property: Property, after: string | undefined): Steps {
  const steps = stepList(property.steps);
  if (after === undefined) return steps;
  const known = knownBeginnings(steps);
  const beginning = known.get(after) ?? steps.slice(0, steps.findIndex(([id]) => id === after) + 1);
  known.set(after, beginning);
  return beginning;
}

/** A reference to the property as it stands, which later steps do not change. */
export function asItStands(property: Property): Reference {
  const after = stepList(property.steps).at(-1)?.[0] ?? ORIGIN;
  return { property: property.id, type: property.type, after };
}

const knownLineages = onceEach<ObjectType['properties'], Map<string, Lineage | 'open'>>(
  () => new Map(),
);

const fixDigests = new WeakMap<Fix, { beneath: string; digest: string }>();

/** A property may carry thousands of fixes, and each edit to it must not hash them all again. */
function fixLineage(fix: Fix, { digest: beneath, inputs }: Lineage): Lineage {
  let known = fixDigests.get(fix);
  if (known?.beneath !== beneath) {
    known = { beneath, digest: stableId(beneath, fix) };
    fixDigests.set(fix, known);
  }
  return { digest: known.digest, inputs };
}

export function lineageOf(type: ObjectType, id: string, after?: string): Lineage {
  const known = knownLineages(type.properties);
  const property = type.properties[id];
  if (!property || (after && after !== ORIGIN && !property.steps[after])) {
    throw new BrokenReference('a value that another correction depends on would be gone');
  }
  const found = known.get(`${id} ${after}`);
  if (found && found !== 'open') return found;

  function once(step: string, compute: () => Lineage): Lineage {
    const key = `${id} ${step}`;
    const earlier = known.get(key);
    if (earlier === 'open') throw new BrokenReference('a property would depend on itself');
    if (earlier) return earlier;
    known.set(key, 'open');
    try {
      const lineage = compute();
      known.set(key, lineage);
      return lineage;
    } catch (error) {
      known.delete(key);
      throw error;
    }
  }

  const { origin } = property;
  let lineage = once(ORIGIN, () =>
    'formula' in origin
      ? expressionLineage(type, origin.formula)
      : { digest: stableId(id, origin.imported), inputs: new Set([id]) },
  );
  for (const [stepId, step] of stepsUpTo(property, after)) {
    const beneath = lineage;
    lineage =
      'rule' in step
        ? once(stepId, () => expressionLineage(type, step.rule, beneath))
        : fixLineage(step.fix, beneath);
  }
  known.set(`${id} ${after}`, lineage);
  return lineage;
}

/** The digest of a property's value after each of its steps. */
export function stepDigests(type: ObjectType, { id, steps }: Property): string[] {
  let lineage = lineageOf(type, id, ORIGIN);
  return stepList(steps).map(([stepId, step]) => {
    lineage = 'rule' in step ? lineageOf(type, id, stepId) : fixLineage(step.fix, lineage);
    return lineage.digest;
  });
}

function expressionLineage(type: ObjectType, expression: Expression, beneath?: Lineage): Lineage {
  const parts = referencesIn(expression).map(({ property, after }) =>
    lineageOf(type, property, after),
  );
  if (beneath) parts.push(beneath);
  return {
    digest: stableId(expression, ...parts.map(({ digest }) => digest)),
    inputs: new Set(parts.flatMap(({ inputs }) => [...inputs])),
  };
}

/** Names the imported rows that a type stands on. */
export const rowsDigest = onceEach((type: ObjectType): string => {
  const loads = currentLoads(type);
  if (loads.length === 1) return present(loads[0]).id;
  const columns = importedProperties(type).map(({ id, origin }) => [id, origin]);
  return stableId(...loads.map(({ id }) => id), columns.sort());
});

/** Names which of those rows are objects. */
export const keptDigest = onceEach((type: ObjectType): string => {
  const parts = Object.values(type.removals).map((removal) =>
    'duplicatesBy' in removal
      ? removal.duplicatesBy.map((by) => expressionLineage(type, by).digest)
      : removal,
  );
  return stableId(parts);
});

/** Names the values of some properties over all of a type's objects. */
export function valuesDigest(type: ObjectType, properties: string[]): string {
  const values = properties.map((id) => lineageOf(type, id).digest);
  return [rowsDigest(type), keptDigest(type), ...values].join(' ');
}
