import type { z } from 'zod';
import { SallyportError } from '../contract/errors.ts';
import type { EventDraft } from '../contract/event.ts';
import type { Caller, Review, WriteHandler } from '../contract/handlers.ts';
import type {
  Connector,
  connectorOperations,
  ReviewedTool,
  ToolTerms,
} from '../contract/operations/connectors.ts';
import { digestOf } from '../formats/digest.ts';
import { effectsOf, isWrite, toolOperationName } from '../formats/tool-operations.ts';
import { by, toolNamed, withTool, type Registry } from './registry.ts';
import type { Servers } from './servers.ts';
import { definitionLines, termLines } from './tool-diff.ts';

type Input = z.output<(typeof connectorOperations)['connector.review']['input']>;

/** Advises on the catalog that these connectors would make. */
export type CheckCatalog = (proposed: Connector[]) => Promise<Review>;

function linesOf({ definition, terms, suspended }: ReviewedTool): Record<string, string> {
  const state = suspended ? 'suspended' : 'can be called';
  return { State: state, ...termLines(terms), ...definitionLines(definition) };
}

export function reviewEvent(connector: string, tool: ReviewedTool, caller: Caller): EventDraft {
  const { definition, terms } = tool;
  return {
    event: {
      type: 'tool.reviewed',
      pin: digestOf(definition),
      tier: terms.tier,
      trusted: terms.trusted,
    },
    ...by(caller),
    names: { operation: toolOperationName(connector, definition.name), terms },
  };
}

export function checkTerms({ definition, terms }: ReviewedTool): void {
  const write = terms.effects?.find(isWrite);
  if (terms.tier > 1 || !write) return;
  const message = `${definition.name} has the effect ${write}, so it cannot be tier 1.`;
  throw new SallyportError('invalid_input', message);
}

export function warningsFor(terms: ToolTerms): string[] {
  const { tier, trusted } = terms;
  const assumed = effectsOf({ ...terms, effects: undefined });
  return [
    assumed.some((one) => !effectsOf(terms).includes(one)) &&
      'Its effects are milder than would be assumed. The policy checker takes your word for them.',
    tier === 1 && 'Tier 1 is your word that it changes nothing. Agents will call it unasked.',
    tier === 2 && 'At tier 2 an agent can make this outside write with no approval.',
    trusted && 'Its output will not taint a session, so text in it could steer an agent.',
  ].filter((warning) => warning !== false);
}

export function reviewHandler(
  registry: Registry,
  servers: Servers,
  checkCatalog: CheckCatalog,
): WriteHandler<Input, { operation: string }, ReviewedTool> {
  async function prepare({ connector, tool, pin, ...terms }: Input): Promise<ReviewedTool> {
    const { tools } = await servers.open(registry.required(connector));
    const found = tools.find(({ definition }) => definition.name === tool);
    if (found?.pin === pin) return { definition: found.definition, terms };
    const message = `"${connector}" offers no ${tool} with that pin. Inspect it again.`;
    throw new SallyportError('stale', message);
  }

  return {
    prepare,
    state({ connector, tool }) {
      const found = registry.required(connector);
      return digestOf([found.id, toolNamed(found, tool) ?? null]);
    },
    preview({ connector, tool }, reviewed) {
      const found = registry.required(connector);
      checkTerms(reviewed);
      const operation = toolOperationName(connector, tool);
      const twin = withTool(found, tool).tools.find(
        ({ definition }) => toolOperationName(connector, definition.name) === operation,
      );
      if (twin) {
        const message = `${twin.definition.name} is already ${operation}. Withdraw it first.`;
        throw new SallyportError('conflict', message);
      }
      const earlier = toolNamed(found, tool);
      const before = earlier ? linesOf(earlier) : {};
      const diff = Object.entries(linesOf(reviewed))
        .map(([subject, after]) => ({ subject, before: before[subject] ?? null, after }))
        .filter(({ before, after }) => before !== after);
      if (diff.length === 0) throw new SallyportError('invalid_input', 'That changes nothing.');
      const description = `Put the outside tool ${operation} in the catalog.`;
      return { description, diff, warnings: warningsFor(reviewed.terms) };
    },
    async review(input) {
      const reviewed = await prepare(input);
      const revised = (one: Connector) =>
        one.name === input.connector ? withTool(one, input.tool, reviewed) : one;
      return checkCatalog(registry.all().map(revised));
    },
    apply({ connector, tool }, caller, reviewed) {
      const event = reviewEvent(connector, reviewed, caller);
      registry.write(
        registry.required(connector).id,
        (now) => withTool(now, tool, reviewed),
        event,
      );
      return { operation: toolOperationName(connector, tool) };
    },
  };
}
