import type { ChangeOf } from '../../contract/knowledge/changes.ts';
import type { Edit, Summary } from '../ontology/edit.ts';
import { type Expression, referencesIn } from '../ontology/expression.ts';
import { type Fix, type ObjectType, onceEach, type Property } from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import type { Value } from '../reading/content.ts';
import { storedValues } from './find-object.ts';

// Each edit copies and walks all of its property's steps. So fixes that cannot see each other are
// worked out on one ontology, and then made together.

export interface NewFix {
  type: ObjectType;
  property: Property;
  step: string;
  fix: Fix;
  /** Its object's value until now. */
  was: Value;
  summary: Summary;
}

/** The replay that makes this edit names its rivals. */
export function editOf({ type, property, step, fix, summary }: NewFix): Edit {
  const path = ['types', type.id, 'properties', property.id, 'steps', step];
  return { summary, patches: [{ path, now: { fix }, rivals: { was: '', now: '' } }] };
}

const referencesOf = onceEach(({ origin, steps }: Property) => {
  const rules = Object.values(steps).flatMap((step) => ('rule' in step ? step.rule : []));
  return ('formula' in origin ? [origin.formula, ...rules] : rules).flatMap(referencesIn);
});

/**
 * The properties that may change, at any of their steps, when these gain a fix. A reference to a
 * value after some step sees no later fix, unless that value itself follows one.
 */
function followersOf(type: ObjectType, fixed: Set<string>): Set<string> {
  const followers = new Set<string>();
  for (let known = -1; known < followers.size;) {
    known = followers.size;
    for (const property of Object.values(type.properties)) {
      const follows = referencesOf(property).some(
        (each) => followers.has(each.property) || (!each.after && fixed.has(each.property)),
      );
      if (follows) followers.add(property.id);
    }
  }
  return followers;
}

function duplicatesBy(type: ObjectType): Expression[] {
  return Object.values(type.removals).flatMap((each) =>
    'duplicatesBy' in each ? each.duplicatesBy : [],
  );
}

/** Whether the fixes could alter which object a change picks out, or the value that it replaces. */
export function mayBuildOn(scope: Scope, change: ChangeOf<'fix_object'>, fixes: NewFix[]): boolean {
  const type = scope.type(change.type);
  const onType = fixes.filter((each) => each.type === type);
  if (onType.length === 0) return false;
  const given = storedValues(scope, type, change.object);
  const movesGiven = ({ property, was, fix }: NewFix) =>
    [was, fix.value].some((value) => value === given[property.id]);
  const followers = followersOf(type, new Set(onType.map(({ property }) => property.id)));
  const deciding = duplicatesBy(type).flatMap(referencesIn);
  const read = [
    ...Object.keys(given),
    scope.property(type, change.property).id,
    ...deciding.map(({ property }) => property),
  ];
  return onType.some(movesGiven) || read.some((id) => followers.has(id));
}
