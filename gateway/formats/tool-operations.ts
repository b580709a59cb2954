import { z } from 'zod';
import type { Catalog } from '../contract/catalog.ts';
import type { Operation } from '../contract/operation.ts';
import type { Connector, ReviewedTool, ToolDefinition } from '../contract/operations/connectors.ts';
import { EVERYONE, OPERATORS } from '../contract/roles.ts';
import { closedSchema } from './closed-schema.ts';
import { digestOf } from './digest.ts';

/** A taint names its sources by id. A knowledgebase's own never get this high. */
const FIRST_SOURCE_ID = 2 ** 32;

const output = z.strictObject({ content: z.array(z.string()) });

export function toolOperationName(connector: string, tool: string): string {
  return `tool.${connector}.${tool.replaceAll('.', '_')}`;
}

export function inputOf({ inputSchema }: ToolDefinition): z.ZodType {
  return z.fromJSONSchema(closedSchema(inputSchema));
}

function operationOf({ id, name }: Connector, tool: ReviewedTool): Operation {
  const { definition, terms, suspended } = tool;
  const { tier, commitClass, idempotent, readers, trusted } = terms;
  const reads = tier === 1;
  return {
    kind: reads ? 'read' : 'write',
    summary: definition.description,
    input: inputOf(definition),
    result: output,
    system: 'connector',
    tier,
    roles: reads ? EVERYONE : OPERATORS,
    scope: reads ? 'read' : 'draft',
    commitClass: reads ? undefined : commitClass,
    idempotent: reads || idempotent,
    reversible: false,
    data: ['content'],
    outside: {
      ...{ connector: name, tool: definition.name, pin: digestOf(definition), readers, trusted },
      source: FIRST_SOURCE_ID + id,
      suspended: suspended !== undefined,
    },
  };
}

/** The shipped catalog and the reviewed tools. A shipped entry always keeps its name. */
export function withTools(shipped: Catalog, connectors: readonly Connector[]): Catalog {
  const added = connectors.flatMap((connector) =>
    connector.tools.flatMap((tool) => {
      const name = toolOperationName(connector.name, tool.definition.name);
      return shipped.has(name) ? [] : [[name, operationOf(connector, tool)] as const];
    }),
  );
  return added.length > 0 ? new Map([...shipped, ...added]) : shipped;
}
