import type { Change } from '../../contract/knowledge/changes.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { counted } from '../../formats/wording.ts';
import { scopeOn } from '../branches/branch.ts';
import type { Read } from '../handler.ts';
import type { Link, LinkEnd } from '../ontology/model.ts';
import { linkShapes, typeShape } from '../ontology/reads.ts';
import { findKey } from './find-key.ts';
import { findLinks, type FoundLink, type Keys } from './find-links.ts';
import { type SurveyedColumn, SurveyedType } from './surveyed-type.ts';

function namesOf(columns: SurveyedColumn[]): string[] {
  return columns.map(({ property }) => property.name);
}

function endOf(columns: SurveyedColumn[]) {
  return { type: columns[0]?.owner.type.name ?? '', properties: namesOf(columns) };
}

function liesOn(end: LinkEnd, { owner, property }: SurveyedColumn): boolean {
  return end.type === owner.type.id && end.properties.includes(property.id);
}

/** A key that is set stays, and is a target only if the caller may compare on all of it. */
function keyOf(surveyed: SurveyedType, types: SurveyedType[]): SurveyedColumn[] {
  const { key } = surveyed.type;
  if (key.length === 0) return findKey(surveyed, types);
  const columns = key.flatMap((id) =>
    surveyed.columns.filter(({ property }) => property.id === id),
  );
  return columns.length === key.length ? columns : [];
}

/**
 * One code with a letter or a leading zero makes a column text, while the column at the other end
 * of its link may hold only digits. That one must become text too, and so must all linked to it.
 */
function columnsToRetype(links: FoundLink[]): SurveyedColumn[] {
  const pairs = links.flatMap(({ from, to }) =>
    from.map((column, at) => [column, to[at] ?? column]),
  );
  const text = new Set(pairs.flat().filter(({ property }) => property.type === 'text'));
  for (const column of text) {
    for (const other of pairs.filter((pair) => pair.includes(column)).flat()) text.add(other);
  }
  return [...text].filter(({ property }) => property.type !== 'text');
}

function newLinks(keys: Keys, existing: Link[]): FoundLink[] {
  const found = findLinks(keys).filter(
    ({ from }) => !existing.some((link) => from.every((column) => liesOn(link.from, column))),
  );
  const ends = existing.flatMap(({ from, to }) => [from, to]);
  const wouldBreakALink = columnsToRetype(found).some((column) =>
    ends.some((end) => liesOn(end, column)),
  );
  const needsNoRetype = (link: FoundLink) => columnsToRetype([link]).length === 0;
  return wouldBreakALink ? found.filter(needsNoRetype) : found;
}

export const suggestOntology: Read<'ontology.suggest'> = ({ branch }, context) => {
  const scope = scopeOn(context, branch);
  const types = scope.types().map((type) => new SurveyedType(scope, type));
  const keys: Keys = new Map(types.map((type) => [type, keyOf(type, types)]));
  const existing = Object.values(scope.ontology.links).filter(
    ({ from, to }) => scope.mayJoin(from) && scope.mayJoin(to),
  );
  const links = newLinks(keys, existing);

  const changes = columnsToRetype(links).map(({ owner, property }): Change => ({
    kind: 'retype_property',
    type: owner.type.name,
    property: property.name,
    to: 'text',
  }));
  const typeShapes = [...keys].map(([{ type, objects }, columns]) => {
    const shape = typeShape(scope, type);
    if (type.key.length > 0 || columns.length === 0) return shape;
    const key = namesOf(columns);
    changes.push({ kind: 'set_key', type: type.name, properties: key });
    return { ...shape, key, evidence: `Unique and never empty in ${counted(objects, 'object')}.` };
  });
  const foundShapes = links.map(({ from, to, matched, filled, reason }) => {
    const ends = { from: endOf(from), to: endOf(to) };
    changes.push({ kind: 'add_link', ...ends });
    const share = `${matched.toLocaleString('en-US')} of ${counted(filled, 'value')}`;
    return { ...ends, evidence: `${share} found, and ${reason}.` };
  });
  const changesLeft = changes.splice(KNOWLEDGE_LIMITS.changesPerCall).length;
  return {
    result: {
      changes,
      ...(changesLeft > 0 && { changesLeft }),
      links: [...linkShapes(scope, scope.types()), ...foundShapes],
      types: typeShapes,
    },
  };
};
