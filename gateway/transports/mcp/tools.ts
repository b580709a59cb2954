import type { Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { catalog, type ResultOf } from '../../contract/catalog.ts';
import { TRANSPORT_LIMITS } from '../../contract/limits.ts';
import { id } from '../../contract/names.ts';
import type { Operation, Tier } from '../../contract/operation.ts';
import type { createClient } from '../client.ts';
import { jsonSchemaOf, type JsonSchema } from '../operation-description.ts';

export type KeySession = Pick<ResultOf<'session.current'>, 'kb' | 'scopes'>;

export const STATUS_TOOL = 'action_status';
export const statusInput = z.strictObject({
  id,
  waitSeconds: z
    .number()
    .min(0)
    .default(0)
    .describe(`It holds for ${TRANSPORT_LIMITS.mcpWaitSeconds} at most`),
});

export function toolName(operation: string): string {
  return operation.replaceAll('.', '_');
}

const OPERATION_OF_TOOL = new Map([...catalog.keys()].map((name) => [toolName(name), name]));

/** A name that is no tool goes to the gate as it is, which refuses it and records the attempt. */
export function operationOf(tool: string): string {
  return OPERATION_OF_TOOL.get(tool) ?? tool.replace(/^tool_([a-z0-9-]+)_/, 'tool.$1.');
}

/**
 * What a key is offered, or with no session what any key might be. This is a convenience: only the
 * gate decides what it may call.
 */
export function toolsFor(session: KeySession | undefined): Tool[] {
  const offered = [...catalog].filter(
    ([, { scope }]) => scope === 'any' || (scope && (session?.scopes.includes(scope) ?? true)),
  );
  return [
    ...offered.map(([name, operation]) => toolOf(name, operation, session?.kb)),
    {
      name: STATUS_TOOL,
      description:
        'An action of yours, by its id. With waitSeconds, holds while it is parked or running.',
      inputSchema: jsonSchemaOf(statusInput, 'input') as Tool['inputSchema'],
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
  ];
}

function described(summary: string, reads: boolean, tier: Tier): string {
  const parks = tier === 3 ? 'It waits' : 'It may wait';
  return summary + (reads ? '' : ` ${parks} for a person's approval.`);
}

/** The reviewed tools that a key may call. Its answers are clamped, so they come in pages. */
export async function outsideTools(client: Pick<ReturnType<typeof createClient>, 'call'>) {
  const found: Tool[] = [];
  for (;;) {
    const { tools, total } = await client.call('connector.tools', { offset: found.length });
    for (const { operation, summary, tier, input } of tools) {
      found.push({
        name: toolName(operation),
        description: described(summary, tier === 1, tier),
        inputSchema: input as Tool['inputSchema'],
        annotations: { readOnlyHint: tier === 1, destructiveHint: tier > 1, openWorldHint: true },
      });
    }
    if (tools.length === 0 || found.length >= total) return found;
  }
}

/** Kept, since making them all holds the gateway for longer than a hundred calls do. */
const inputSchemas = new WeakMap<Operation, JsonSchema>();

function inputSchemaOf(operation: Operation, kb?: string): JsonSchema {
  const schema = inputSchemas.get(operation) ?? jsonSchemaOf(operation.input, 'input');
  inputSchemas.set(operation, schema);
  if (kb === undefined || !schema.properties?.kb) return schema;
  return { ...schema, properties: { ...schema.properties, kb: { type: 'string', enum: [kb] } } };
}

function toolOf(name: string, operation: Operation, kb?: string): Tool {
  const inputSchema = inputSchemaOf(operation, kb);
  const reads = operation.kind === 'read';
  return {
    name: toolName(name),
    description: described(operation.summary, reads, operation.tier),
    inputSchema: inputSchema as Tool['inputSchema'],
    annotations: {
      readOnlyHint: reads,
      destructiveHint:
        !reads && (operation.tier === 3 || !!operation.escalate || operation.kind === 'plan'),
      openWorldHint: false,
    },
  };
}
