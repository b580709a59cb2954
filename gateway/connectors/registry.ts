import { SallyportError } from '../contract/errors.ts';
import type { EventDraft } from '../contract/event.ts';
import type { Caller } from '../contract/handlers.ts';
import { CONNECTOR_LIMITS } from '../contract/limits.ts';
import type { Connector, ReviewedTool, ToolDefinition } from '../contract/operations/connectors.ts';
import { digestOf } from '../formats/digest.ts';
import { toolOperationName } from '../formats/tool-operations.ts';
import type { Kernel } from '../kernel/kernel.ts';

/** Gives the connector as it should be, or nothing to remove it. It may be applied twice. */
type Change = (connector: Connector) => Connector | undefined;
type Row = Pick<Connector, 'id' | 'name'> & { launch: string; tools: string };

export type By = Pick<EventDraft, 'actor' | 'action'>;

export const by = ({ actor, actionId }: Caller) => ({ actor, action: actionId });

function removal({ name }: Connector, who: By): EventDraft {
  return { event: { type: 'connector.removed' }, ...who, names: { connector: name } };
}

export type Registry = ReturnType<typeof createRegistry>;

export function createRegistry({ ledger, log, catalog, connectorSecrets }: Kernel) {
  const select = ledger.db.prepare<[], Row>('SELECT * FROM connectors ORDER BY name');
  const insert = ledger.db.prepare('INSERT INTO connectors VALUES (NULL, ?, ?, ?)');
  const update = ledger.db.prepare('UPDATE connectors SET tools = ? WHERE id = ?');
  const remove = ledger.db.prepare('DELETE FROM connectors WHERE id = ?');
  const unrecorded = new Set<{ id: number; change: Change }>();

  function stored(): Connector[] {
    return select.all().map((row) => ({
      ...row,
      launch: JSON.parse(row.launch) as Connector['launch'],
      tools: JSON.parse(row.tools) as ReviewedTool[],
    }));
  }

  const all = ledger.cached(() => {
    let connectors = stored();
    for (const { id, change } of unrecorded) {
      connectors = connectors.flatMap((one) => (one.id === id ? (change(one) ?? []) : one));
    }
    return connectors;
  });

  function changed(): void {
    all.drop();
    catalog.changed();
  }

  function record(event: EventDraft): void {
    changed();
    log.append(event);
    catalog.record();
  }

  /** Inside a commit. */
  function write(id: number, change: Change, event: EventDraft): void {
    const before = stored().find((one) => one.id === id);
    const after = before && change(before);
    if (after) update.run(JSON.stringify(after.tools), id);
    else remove.run(id);
    if (!after) connectorSecrets.drop(id);
    record(event);
  }

  /** For a change that only takes power away: it holds at once, even on a full disk. */
  function insist(id: number, change: Change, event: EventDraft): Promise<void> {
    const pending = { id, change };
    unrecorded.add(pending);
    changed();
    return ledger.insist(() => {
      write(id, change, event);
      ledger.afterCommit(() => {
        unrecorded.delete(pending);
        changed();
      });
    });
  }

  const find = (name: string) => all.get().find((connector) => connector.name === name);

  return {
    all: () => all.get(),
    find,
    write,
    required(name: string): Connector {
      const found = find(name);
      if (found) return found;
      throw new SallyportError('not_found', `There is no connector "${name}".`);
    },
    checkIsFree(name: string): void {
      if (find(name))
        throw new SallyportError('conflict', `There is already a connector "${name}".`);
      if (all.get().length < CONNECTOR_LIMITS.connectors) return;
      const message = `There can be ${CONNECTOR_LIMITS.connectors} connectors. Remove one first.`;
      throw new SallyportError('too_large', message);
    },
    /** These two are called inside a commit. */
    add(name: string, launch: Connector['launch'], who: By, tools: ReviewedTool[] = []): void {
      insert.run(name, JSON.stringify(launch), JSON.stringify(tools));
      record({ event: { type: 'connector.added' }, ...who, names: { connector: name } });
    },
    remove: (one: Connector, who: By) => write(one.id, () => undefined, removal(one, who)),
    removeNow: (one: Connector, who: By) => insist(one.id, () => undefined, removal(one, who)),
    withdraw: ({ id, name }: Connector, { definition }: ReviewedTool, who: By) =>
      insist(id, (now) => withTool(now, definition.name), {
        event: { type: 'tool.withdrawn', pin: pinOf(definition) },
        ...who,
        names: { operation: toolOperationName(name, definition.name) },
      }),
    insist,
  };
}

/** Kept, since each call compares them all with the server's list. */
const pins = new WeakMap<ToolDefinition, string>();

export function pinOf(definition: ToolDefinition): string {
  const pin = pins.get(definition) ?? digestOf(definition);
  pins.set(definition, pin);
  return pin;
}

export function toolNamed({ tools }: Connector, name: string): ReviewedTool | undefined {
  return tools.find(({ definition }) => definition.name === name);
}

export function withTool(connector: Connector, name: string, tool?: ReviewedTool): Connector {
  const others = connector.tools.filter(({ definition }) => definition.name !== name);
  return { ...connector, tools: tool ? [...others, tool] : others };
}
