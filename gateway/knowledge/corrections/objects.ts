import { isDeepStrictEqual } from 'node:util';
import { SallyportError } from '../../contract/errors.ts';
import type { ChangeOf } from '../../contract/knowledge/changes.ts';
import type { Row } from '../../contract/knowledge/query.ts';
import { counted } from '../../formats/wording.ts';
import { call, storedValue } from '../ontology/expression.ts';
import { asItStands, stepList } from '../ontology/lineage.ts';
import {
  type Fix,
  importedProperties,
  type Link,
  type ObjectType,
  type Ontology,
  present,
  type Property,
  stableId,
  type Step,
} from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import { beneathFixes, valueSql } from '../ontology/value-sql.ts';
import type { Value } from '../reading/content.ts';
import {
  type Correcting,
  type Correction,
  type Corrections,
  propertyIn,
  summarise,
  typeIn,
} from './correction.ts';
import { type FixState, fixStates } from './conflicts.ts';
import type { NewFix } from './fix-batch.ts';
import { findObject, type FoundObject, storedValues } from './find-object.ts';

function fixOf({ rows, match, read }: FoundObject, property: Property, value: Value): Fix {
  const beneath = valueSql(rows, property.id, beneathFixes(stepList(property.steps)));
  return { match, replaced: read([beneath])[0] ?? null, value };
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
  const properties = importedProperties(type);
  const ids = properties.map(({ id }) => id);
  const [own, ...others] = [kept, ...merged].map((object) => valuesOf(object, ids));
  return properties.flatMap((property, index) => {
    const at = others.findIndex((values) => values[index] !== null);
    const donor = merged[at]?.match;
    if (own?.[index] !== null || !donor) return [];
    const fix = { ...fixOf(kept, property, others[at]?.[index] ?? null), donor };
    return { type, property, step: { fix } };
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
    const current = asItStands(property);
    // A map can still use main's index while it is on a branch.
    const rule =
      properties.length === 1
        ? call('map', current, ...olds.flatMap(([old = null]) => [{ value: old }, { value }]))
        : call('if', call('any', ...tests), { value }, current);
    return { type, property, step: { rule } };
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

function locate({ scope }: Correcting, change: ChangeOf<'fix_object' | 'drop_fix'>, verb: string) {
  const type = scope.type(change.type);
  const property = scope.openProperty(type, change.property);
  const text = `${verb} ${property.name} on one object of ${type.name}`;
  return { type, property, summary: summarise(scope, text, [type, [property.id]]) };
}

/** An object that its source has dropped is named as `ontology.conflicts` lists it. */
function fixesTo(scope: Scope, type: ObjectType, property: Property, object: Row): FixState[] {
  const states = fixStates(scope.store, type).filter((state) => state.property === property);
  const given = storedValues(scope, type, object);
  const orphans = states.filter(({ fix, found }) => !found && isDeepStrictEqual(fix.match, given));
  if (orphans.length > 0) return orphans;
  const { row } = findObject(scope, type, object);
  return states.filter(({ found }) => found?.row === row);
}

export function fixObject(change: ChangeOf<'fix_object'>, at: Correcting): NewFix {
  const { type, property, summary } = locate(at, change, 'Fix');
  const value = storedValue(change.value, property.type, property.name);
  const object = findObject(at.scope, type, change.object);
  const [was = null] = valuesOf(object, [property.id]);
  return { type, property, step: at.id, fix: fixOf(object, property, value), was, summary };
}

export const objectCorrections: Corrections<'drop_fix' | 'merge_objects' | 'remove_duplicates'> = {
  drop_fix(change, at) {
    const { type, property, summary } = locate(at, change, 'Drop the fix to');
    const fixes = fixesTo(at.scope, type, property, change.object);
    if (fixes.length === 0) {
      throw new SallyportError('not_found', `That object has no fix to ${property.name}.`);
    }
    return {
      summary,
      change(draft) {
        // The step stays, as other corrections may refer to the value after it.
        const { steps } = propertyIn(draft, type, property.id);
        for (const { step, fix } of fixes) steps[step] = { fix: { ...fix, dropped: true } };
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
