import type { LinkShape, TypeShape } from '../../contract/knowledge/ontology.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { digestOf } from '../../formats/digest.ts';
import { liveBranches, scopeOn } from '../branches/branch.ts';
import { extractionOf } from '../extraction/extracted-type.ts';
import type { Read } from '../handler.ts';
import { printFormula } from '../query/formula.ts';
import { publicLabels } from '../store/labels.ts';
import { head } from '../store/versions.ts';
import { maySee, type Summary } from './edit.ts';
import { hopsFrom } from './links.ts';
import { present, propertyName, type LinkEnd, type ObjectType } from './model.ts';
import { agentAccess, type Scope } from './scope.ts';
import { countObjects } from './value-sql.ts';

function namesOf(type: ObjectType, properties: string[]): string[] {
  return properties.map((id) => propertyName(type, id));
}

function outline(scope: Scope, type: ObjectType) {
  const { name, description } = type;
  const isKeyShown = type.key.every((id) => scope.access(type, id) !== 'hidden');
  const key = isKeyShown ? namesOf(type, type.key) : [];
  return {
    name,
    ...(description && { description }),
    key,
    objects: countObjects(scope.store, type),
  };
}

export function typeShape(scope: Scope, type: ObjectType): TypeShape {
  const nameOf = (id: string) => propertyName(type, id);
  const properties = scope.properties(type).map((property) => {
    const { name, description, hidden, origin } = property;
    const visibility = agentAccess(scope, type, property.id);
    return {
      name,
      type: property.type,
      ...(description && { description }),
      ...('formula' in origin && { formula: printFormula(origin.formula, nameOf) }),
      ...(visibility !== 'visible' && { visibility }),
      ...(hidden && { hidden }),
    };
  });
  const extracted = !scope.view.agent && extractionOf(scope, type);
  return {
    ...outline(scope, type),
    properties,
    ...(extracted && { extracted }),
    ...(type.hidden && { hidden: true }),
  };
}

/** The links that the caller can follow, and that have an end on one of these types. */
export function linkShapes(scope: Scope, types: ObjectType[]): LinkShape[] {
  const { ontology } = scope;
  const ids = new Set(types.map(({ id }) => id));
  const nameOf = (end: LinkEnd, id: string) =>
    hopsFrom(ontology, end.type).find((hop) => hop.id === id)?.name;

  function endShape(end: LinkEnd) {
    const type = present(ontology.types[end.type]);
    return { type: type.name, properties: namesOf(type, end.properties) };
  }

  return Object.values(ontology.links)
    .filter(
      ({ from, to }) =>
        (ids.has(from.type) || ids.has(to.type)) && scope.mayJoin(from) && scope.mayJoin(to),
    )
    .map(({ id, from, to }) => ({
      from: endShape(from),
      to: endShape(to),
      name: nameOf(from, id),
      reverseName: nameOf(to, `<${id}`),
    }));
}

export const getOntology: Read<'ontology.get'> = (
  { branch, type, includeHidden, offset },
  context,
) => {
  const scope = scopeOn(context, branch, { includeHidden });
  const types = (type === undefined ? scope.types() : [scope.type(type)]).slice(offset);
  return {
    result: {
      version: head(scope.store).version,
      types: types.map((each) => typeShape(scope, each)),
      links: linkShapes(scope, types),
    },
  };
};

export const describeKb: Read<'kb.describe'> = ({ kb }, context) => {
  const { store, call } = context;
  const scope = scopeOn(context);
  const types = scope.types().map((type) => outline(scope, type));
  const ready = store.all<{ id: number; kind: string; sha256: string }>(
    `SELECT id, kind, sha256 FROM source WHERE status = 'ready' ORDER BY id`,
  );
  // An agent could test guesses at a hidden value in a correction against the digest.
  const digest = call.view.agent ? undefined : digestOf([head(store), ready, publicLabels(store)]);
  return {
    result: {
      kb,
      version: head(store).version,
      ...(digest && { digest }),
      objects: types.reduce((sum, { objects }) => sum + objects, 0),
      links: linkShapes(scope, scope.types()).length,
      documents: ready.filter(({ id, kind }) => kind === 'document' && scope.mayReadSource(id))
        .length,
      branches: liveBranches(context).map(({ name }) => name),
      types,
    },
  };
};

interface VersionRow {
  version: number;
  atMs: number;
  action: string;
  author: string;
  approver: string | null;
  reason: string | null;
  summaries: string;
}

export const listHistory: Read<'ontology.history'> = (input, context) => {
  const { limit = KNOWLEDGE_LIMITS.defaultRows, offset = 0 } = input;
  const scope = scopeOn(context);
  const rows = scope.store.all<VersionRow>(
    `SELECT number AS version, at_ms AS atMs, action, author, approver, reason, summaries
     FROM version ORDER BY number DESC LIMIT ? OFFSET ?`,
    limit,
    offset,
  );
  const versions = rows.map(({ atMs, approver, reason, summaries, ...row }) => {
    const all = JSON.parse(summaries) as Summary[];
    const shown = all.filter((summary) => maySee(scope, summary));
    // A reason is free text that may quote any value, and it carries no labels.
    const withReason = reason && shown.length === all.length && !scope.view.agent;
    return {
      ...row,
      at: new Date(atMs).toISOString(),
      ...(approver && { approver }),
      ...(withReason && { reason }),
      changes: shown.map(({ text }) => text),
    };
  });
  return { result: { versions, total: head(scope.store).version } };
};
