import { SallyportError } from '../../contract/errors.ts';
import type { ChangeOf } from '../../contract/knowledge/changes.ts';
import { call, storedValue } from '../ontology/expression.ts';
import { asItStands } from '../ontology/lineage.ts';
import {
  type Link,
  type ObjectType,
  type Ontology,
  present,
  type Property,
  stableId,
  type Step,
} from '../ontology/model.ts';
import { beneathFixes, matchSql, valueSql } from '../ontology/value-sql.ts';
import type { Value } from '../reading/content.ts';
import { counted } from '../wording.ts';
import {
  type Correcting,
  type Correction,
  type Corrections,
  propertyIn,
  summarise,
  typeIn,
} from './correction.ts';
import { findObject, type FoundObject } from './find-object.ts';

function fixStep({ rows, match, read }: FoundObject, property: Property, value: Value): Step {
  const beneath = valueSql(rows, property.id, beneathFixes(Object.entries(property.steps)));
  return { fix: { match, replaced: read([beneath])[0] ?? null, value } };
}

function valuesOf({ rows, read }: FoundObject, properties: string[]): Value[] {
  return read(properties.map((id) => valueSql(rows, id)));
}

interface NewStep {
  type: ObjectType;
  property: Property;
  step: Step;
}

/** The survivor takes, for each value that it lacks, the first that a duplicate has. */
function fillGaps(type: ObjectType, kept: FoundObject, merged: FoundObject[]): NewStep[] {
  const properties = Object.values(type.properties).filter(({ origin }) => 'imported' in origin);
  const ids = properties.map(({ id }) => id);
  const [own, ...others] = [kept, ...merged].map((object) => valuesOf(object, ids));
  return properties.flatMap((property, index) => {
    const value = others.map((values) => values[index] ?? null).find((each) => each !== null);
    if (own?.[index] !== null || value === undefined) return [];
    return { type, property, step: fixStep(kept, property, value) };
  });
}

/** Objects that referred to a duplicate now refer to the survivor. */
function repoint(
  ontology: Ontology,
  { from, to }: Link,
  kept: FoundObject,
  merged: FoundObject[],
): NewStep[] {
  const type = present(ontology.types[from.type]);
  const properties = from.properties.map((id) => present(type.properties[id]));
  const olds = merged
    .map((object) => valuesOf(object, to.properties))
    .filter((old) => !old.includes(null));
  const own = valuesOf(kept, to.properties);
  const target = own.includes(null) ? olds[0] : own;
  const tests = olds.map((old) =>
    call(
      'all',
      ...properties.map((each, index) =>
        call('eq', asItStands(each), { value: old[index] ?? null }),
      ),
    ),
  );
  return properties.flatMap((property, index) => {
    const value = target?.[index] ?? null;
    if (olds.every((old) => old[index] === value)) return [];
    return {
      type,
      property,
      step: { rule: call('if', call('any', ...tests), { value }, asItStands(property)) },
    };
  });
}

function mergeObjects(change: ChangeOf<'merge_objects'>, { scope, id }: Correcting): Correction {
  const { ontology } = scope;
  const type = scope.type(change.type);
  const kept = findObject(scope, type, change.keep);
  const merged = change.duplicates.map((object) => findObject(scope, type, object));
  if (merged.some(({ row }) => row === kept.row)) {
    throw new SallyportError('invalid_input', 'The object to keep is also listed as a duplicate.');
  }
  const inbound = Object.values(ontology.links).filter(({ to }) => to.type === type.id);
  if (!inbound.every(({ from, to }) => scope.mayJoin(from) && scope.mayJoin(to))) {
    throw new SallyportError(
      'denied',
      `A merge in ${type.name} would change objects that you may not read. Ask a person who may.`,
    );
  }
  const repointed = inbound.flatMap((link) => repoint(ontology, link, kept, merged));
  const steps = [...fillGaps(type, kept, merged), ...repointed];
  const text = `Merge ${counted(merged.length, 'duplicate')} into one object of ${type.name}`;
  const referring = repointed.map((each): [ObjectType, string[]] => [
    each.type,
    [each.property.id],
  ]);
  return {
    summary: summarise(scope, text, [type, []], ...referring),
    change(draft) {
      typeIn(draft, type).removals[id] = {
        keep: kept.match,
        merged: merged.map(({ match }) => match),
      };
      for (const [index, each] of steps.entries()) {
        propertyIn(draft, each.type, each.property.id).steps[stableId(id, index)] = each.step;
      }
    },
  };
}

function locate({ scope }: Correcting, change: ChangeOf<'fix_object' | 'drop_fix'>) {
  const type = scope.type(change.type);
  const property = scope.openProperty(type, change.property);
  const what = `${property.name} on one object of ${type.name}`;
  const summary = (verb: string) => summarise(scope, `${verb} ${what}`, [type, [property.id]]);
  return { type, property, summary, object: findObject(scope, type, change.object) };
}

export const objectCorrections: Corrections<
  'fix_object' | 'drop_fix' | 'merge_objects' | 'remove_duplicates'
> = {
  fix_object(change, at) {
    const { type, property, summary, object } = locate(at, change);
    const step = fixStep(object, property, storedValue(change.value, property.type, property.name));
    return {
      summary: summary('Fix'),
      change: (draft) => (propertyIn(draft, type, property.id).steps[at.id] = step),
    };
  },

  drop_fix(change, at) {
    const { type, property, summary, object } = locate(at, change);
    const fixes = Object.entries(property.steps).flatMap(([id, step]) => {
      const isOwn =
        'fix' in step &&
        !step.fix.dropped &&
        object.read([matchSql(object.rows, step.fix.match)])[0];
      return isOwn ? { id, fix: step.fix } : [];
    });
    if (fixes.length === 0) {
      throw new SallyportError('not_found', `That object has no fix to ${property.name}.`);
    }
    return {
      summary: summary('Drop the fix to'),
      change(draft) {
        // The step stays, as other corrections may refer to the value after it.
        const { steps } = propertyIn(draft, type, property.id);
        for (const { id, fix } of fixes) steps[id] = { fix: { ...fix, dropped: true } };
      },
    };
  },

  merge_objects: mergeObjects,

  remove_duplicates(change, { scope, id }) {
    const type = scope.type(change.type);
    const by = change.by.map((name) => scope.openProperty(type, name));
    const text = `Remove objects of ${type.name} that repeat an earlier one's ${change.by.join(', ')}`;
    return {
      summary: summarise(scope, text, [type, by.map((property) => property.id)]),
      change: (draft) => (typeIn(draft, type).removals[id] = { duplicatesBy: by.map(asItStands) }),
    };
  },
};
