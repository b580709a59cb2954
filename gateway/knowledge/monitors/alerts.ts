import type { Cell } from '../../contract/json.ts';
import type { Alert } from '../../contract/knowledge/monitors.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { counted } from '../../formats/wording.ts';
import { savedScope } from '../definitions/parts.ts';
import type { Read, Write } from '../handler.ts';
import type { Scope } from '../ontology/scope.ts';
import { labelIndex } from '../store/labels.ts';
import type { Store } from '../store/store.ts';

/** What some alerts derive from. Labels are looked up when they are read, as they may change. */
export interface Origin {
  /** A reader must be able to read all of these. */
  sources: number[];
  /** Those of them whose rows the monitor ran on. */
  held: number[];
  types: string[];
  /** The fields that decided that there is an alert at all. */
  deciding: number[];
  columns: { name: string; fields: number[] }[];
}

export interface Firing extends Pick<Alert, 'monitor' | 'cause' | 'message' | 'version'> {
  atMs: number;
  origin: Origin;
  /** One for each alert. */
  rows: Cell[][];
}

export function raise(store: Store, { origin, rows, ...firing }: Firing): void {
  const { lastInsertRowid: id } = store.run(
    'INSERT INTO firing VALUES (NULL, @monitor, @cause, @message, @atMs, @version, @origin)',
    { ...firing, origin: JSON.stringify(origin) },
  );
  for (const cells of rows) {
    store.run('INSERT INTO alert (firing, cells) VALUES (?, ?)', id, JSON.stringify(cells));
  }
}

function noneOf(list: keyof Origin, parameter: string): string {
  return `NOT EXISTS (SELECT 1 FROM json_each(origin, '$.${list}')
    WHERE value IN (SELECT value FROM json_each(${parameter})))`;
}

/** The firings of `@monitor`, or of all, that a caller may see, given `restrictionsOf` its scope. */
const READABLE = `SELECT id FROM firing
  WHERE ${noneOf('sources', '@forbidden')} AND ${noneOf('deciding', '@closed')}
    AND NOT (@isAgent AND cause = 'problem') AND monitor = coalesce(@monitor, monitor)`;

function restrictionsOf(scope: Scope) {
  const { agent, forbiddenSources } = scope.view;
  const fields = agent ? [...labelIndex(scope.store).fields.keys()] : [];
  return {
    forbidden: JSON.stringify(forbiddenSources),
    closed: JSON.stringify(fields.filter((id) => scope.fieldAccess(id) !== 'visible')),
    isAgent: Number(agent),
  };
}

interface AlertRow extends Omit<Firing, 'origin' | 'rows'> {
  id: number;
  origin: string;
  cells: string;
  by: string | null;
  byMs: number;
}

function shown(scope: Scope, { origin: stored, cells, atMs, by, byMs, ...row }: AlertRow) {
  const origin = JSON.parse(stored) as Origin;
  const values = JSON.parse(cells) as Cell[];
  const columns = origin.columns
    .map((column, at) => ({ ...column, value: values[at] ?? null }))
    .filter(({ fields }) => fields.every((id) => scope.fieldAccess(id) === 'visible'));
  const alert: Alert = {
    ...row,
    at: new Date(atMs).toISOString(),
    values: Object.fromEntries(columns.map(({ name, value }) => [name, value])),
    ...(by && { acknowledgedBy: by, acknowledgedAt: new Date(byMs).toISOString() }),
  };
  return { alert, origin, fields: columns.flatMap(({ fields }) => fields) };
}

const PLAIN_COLUMNS = 'id monitor cause at version message acknowledgedBy acknowledgedAt'.split(
  ' ',
);

export const listAlerts: Read<'monitor.alerts'> = (input, context) => {
  const { monitor = null, open, limit = KNOWLEDGE_LIMITS.defaultRows, offset = 0 } = input;
  const scope = savedScope(context);
  const filter = { ...restrictionsOf(scope), monitor };
  const where = `firing IN (${READABLE})
    ${open ? 'AND acknowledged_ms IS NULL' : ''}`;
  const page = scope.store
    .all<AlertRow>(
      `SELECT alert.id, monitor, cause, message, at_ms AS atMs, version, origin, cells,
         acknowledged_by AS by, acknowledged_ms AS byMs
       FROM alert CROSS JOIN firing ON firing.id = alert.firing
       WHERE +${where} ORDER BY alert.id DESC LIMIT @limit OFFSET @offset`,
      { ...filter, limit, offset },
    )
    .map((row) => shown(scope, row));
  const total = scope.store.number(`SELECT count(*) FROM alert WHERE ${where}`, filter);
  const all = <Item>(pick: (each: (typeof page)[number]) => Item[]) => [
    ...new Set(page.flatMap(pick)),
  ];
  const columns = {
    ...Object.fromEntries(PLAIN_COLUMNS.map((name) => [name, []])),
    values: all(({ fields }) => fields),
  };
  const [sources, types] = [all(({ origin }) => origin.held), all(({ origin }) => origin.types)];
  return {
    result: { alerts: page.map(({ alert }) => alert), total },
    provenance: { alerts: { kind: 'rows', sources, types, columns } },
  };
};

export const acknowledgeAlerts: Write<'monitor.acknowledge'> = {
  run({ alerts = [], through = 0, monitor = null }, context) {
    const { store, call } = context;
    const { changes: acknowledged } = store.run(
      `UPDATE alert SET acknowledged_by = @by, acknowledged_ms = @nowMs
       WHERE acknowledged_ms IS NULL AND firing IN (${READABLE})
         AND (id <= @through OR id IN (SELECT value FROM json_each(@ids)))`,
      {
        ...restrictionsOf(savedScope(context)),
        ...{ by: call.requester, nowMs: call.nowMs, monitor, through, ids: JSON.stringify(alerts) },
      },
    );
    const description = `Acknowledge ${counted(acknowledged, 'alert')}.`;
    return {
      result: { acknowledged },
      basis: () => description,
      card: () => ({ description, diff: [] }),
    };
  },
};
