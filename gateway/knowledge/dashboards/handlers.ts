import type { dashboardOperations } from '../../contract/knowledge/dashboards.ts';
import { SAVED_LIMITS } from '../../contract/limits.ts';
import {
  factsOf,
  findVisible,
  listVisible,
  savedScope,
  withColumns,
  working,
} from '../definitions/parts.ts';
import { writesOf } from '../definitions/writes.ts';
import type { Handlers, Read } from '../handler.ts';
import { unknownName } from '../ontology/scope.ts';
import { runQuery } from '../query/run-query.ts';
import { dashboardKind } from './kind.ts';

const list: Read<'dashboard.list'> = (input, context) => {
  const listed = listVisible(savedScope(context, input.branch), dashboardKind, input);
  const dashboards = listed.map(({ saved, parts }) => ({
    ...factsOf(saved),
    published: saved.isLive,
    tiles: parts.map(({ spec, problem }) => ({ ...spec, ...(problem && { problem }) })),
    ...(parts.length < saved.parts.length && { withheld: saved.parts.length - parts.length }),
  }));
  return { result: { dashboards } };
};

const readTile: Read<'dashboard.tile'> = (input, context) => {
  const scope = savedScope(context, input.branch);
  const { saved, parts } = findVisible(scope, dashboardKind, input.name);
  const part = parts.find(({ spec }) => spec.title === input.tile);
  const titles = parts.map(({ spec }) => ({ name: spec.title }));
  if (!part) throw unknownName('tile', input.tile, titles, ` on ${saved.name}`);
  const { kind, query } = working(saved, part);
  const limit = query.limit ?? (kind === 'table' ? undefined : SAVED_LIMITS.chartPoints);
  return runQuery(scope, { ...withColumns(scope, query), limit }, context.call.nowMs);
};

const writes = writesOf(dashboardKind);
const { undo } = writes;

export const dashboardHandlers: Handlers<typeof dashboardOperations> = {
  'dashboard.save': {
    run: ({ name, description, tiles, published }, context) =>
      writes.save(context, { name, description, specs: tiles }, published),
    undo,
  },
  'dashboard.publish': { run: ({ name }, context) => writes.setLive(context, name, true), undo },
  'dashboard.unpublish': { run: ({ name }, context) => writes.setLive(context, name, false), undo },
  'dashboard.delete': {
    run: ({ name, published }, context) => writes.remove(context, name, published),
    undo,
  },
  'dashboard.list': list,
  'dashboard.tile': readTile,
};
