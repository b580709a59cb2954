import type { Step } from '../../contract/action.ts';
import type { Caller, WriteHandler } from '../../contract/handlers.ts';
import type { JsonObject } from '../../contract/json.ts';

type Immediate = (input: JsonObject, caller: Caller) => JsonObject | Promise<JsonObject>;
type AnyWriteHandler = WriteHandler<JsonObject, JsonObject, unknown>;

export type WorkspaceHandlers = ReturnType<typeof createWorkspaceHandlers>;

/** `Handlers` has paired each with its schemas, and the gate parses by those, so the casts hold. */
export function createWorkspaceHandlers() {
  const byName = new Map<string, unknown>();

  function named(name: string): unknown {
    if (!byName.has(name)) throw new Error(`${name} has no handler.`);
    return byName.get(name);
  }

  return {
    install(handlers: object): void {
      for (const [name, handler] of Object.entries(handlers)) byName.set(name, handler);
    },
    run: async ({ operation, input }: Step, caller: Caller) =>
      (named(operation) as Immediate)(input, caller),
    write: (name: string) => named(name) as AnyWriteHandler,
  };
}
