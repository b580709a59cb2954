import { z } from 'zod';
import type { Catalog } from '../contract/catalog.ts';
import type { Operation } from '../contract/operation.ts';
import type {
  Connector,
  ReviewedTool,
  ToolDefinition,
  ToolTerms,
} from '../contract/operations/connectors.ts';
import { EVERYONE, OPERATORS } from '../contract/roles.ts';
import { effect, type Effect } from '../contract/world.ts';
import { closedSchema } from './closed-schema.ts';
import { EFFECT_NAMES } from './describe-check.ts';
import { digestOf } from './digest.ts';

/** A taint names its sources by id. A knowledgebase's own never get this high. */
const FIRST_SOURCE_ID = 2 ** 32;

const output = z.strictObject({ content: z.array(z.string()) });

export function toolOperationName(connector: string, tool: string): string {
  return `tool.${connector}.${tool.replaceAll('.', '_')}`;
}

export type EffectTerms = Pick<ToolTerms, 'tier' | 'readers' | 'trusted' | 'effects'>;

export const isWrite = (one: Effect) => !one.startsWith('reads_');

/**
 * Where the review is silent, the worst that its tier allows. Whatever it says, output for reader
 * groups is restricted, output that is not trusted is untrusted, and a write writes something.
 */
export function effectsOf(terms: EffectTerms): Effect[] {
  const { tier, readers, trusted, effects: declared } = terms;
  const declaresWrite = declared?.some(isWrite);
  const implied: Partial<Record<Effect, boolean>> = {
    reads_restricted: !declared || readers.length > 0,
    reads_untrusted: !trusted,
    writes_outside: tier > 1 && !declaresWrite,
  };
  return effect.options.filter((one) => implied[one] === true || declared?.includes(one));
}

export function effectsInWords(terms: EffectTerms): string {
  const words = effectsOf(terms).map((one) => EFFECT_NAMES[one]);
  return `${words.join(', ') || 'none'}${terms.effects ? '' : ' (assumed)'}`;
}

export function inputOf({ inputSchema }: ToolDefinition): z.ZodType {
  return z.fromJSONSchema(closedSchema(inputSchema));
}

function operationOf({ id, name }: Connector, tool: ReviewedTool): Operation {
  const { definition, terms, suspended } = tool;
  const { tier, commitClass, idempotent, reversible, readers, trusted, effects } = terms;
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
      effects,
      canBeTakenBack: reversible,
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
