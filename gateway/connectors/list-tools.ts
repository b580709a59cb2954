import { z } from 'zod';
import { parseInput, SallyportError, toErrorBody } from '../contract/errors.ts';
import { jsonObject } from '../contract/json.ts';
import { CONNECTOR_LIMITS } from '../contract/limits.ts';
import { toolName, type AdvertisedTool } from '../contract/operations/connectors.ts';
import { closedSchema } from '../formats/closed-schema.ts';
import { digestOf } from '../formats/digest.ts';
import { schemaOf } from '../formats/input-shapes.ts';
import { inputOf, toolOperationName } from '../formats/tool-operations.ts';
import type { Ask } from './requests.ts';

/** Each tool is checked by itself, so that a bad one does not hide the good ones. */
const page = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });
const named = z.object({ name: toolName });
const tool = named.extend({
  description: z.string().nullish(),
  inputSchema: jsonObject,
  annotations: jsonObject.catch({}),
});
const HINTS = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'];

export interface Listing {
  tools: AdvertisedTool[];
  problems: string[];
}

function checkSize(value: unknown): void {
  const most = CONNECTOR_LIMITS.definitionBytes;
  if (Buffer.byteLength(JSON.stringify(value)) <= most) return;
  throw new SallyportError('too_large', `Its definition is over ${most} bytes.`);
}

function advertised(raw: unknown): AdvertisedTool {
  const { name, description, inputSchema, annotations } = parseInput(tool, raw, 'It');
  const definition = { name, description: description ?? '', inputSchema };
  checkSize(definition);
  const pin = digestOf(definition);
  checkSize({ ...definition, inputSchema: closedSchema(inputSchema) });
  // The catalog's pins need this, and it throws on a schema that makes no sense.
  digestOf(schemaOf(inputOf(definition)));
  return { definition, pin, hints: HINTS.filter((hint) => annotations[hint] === true) };
}

async function allPages(ask: Ask, timeoutMs: number) {
  const deadlineMs = performance.now() + timeoutMs;
  let listed: unknown[] = [];
  const cursors = new Set<string>();
  for (let cursor: string | undefined; ;) {
    const params = cursor === undefined ? {} : { cursor };
    const patience = { timeoutMs: Math.max(deadlineMs - performance.now(), 1) };
    const answer = page.parse(await ask('tools/list', params, patience));
    listed = listed.concat(answer.tools);
    cursor = answer.nextCursor ?? undefined;
    const isFull = listed.length > CONNECTOR_LIMITS.advertisedTools;
    if (cursor === undefined && !isFull) return { listed, isCut: false };
    if (!cursor || isFull || cursors.has(cursor) || cursors.size >= CONNECTOR_LIMITS.listPages) {
      return { listed: listed.slice(0, CONNECTOR_LIMITS.advertisedTools), isCut: cursor !== '' };
    }
    cursors.add(cursor);
  }
}

function listingOf({ listed, isCut }: Awaited<ReturnType<typeof allPages>>): Listing {
  const problems = isCut ? ['Its list repeats or is too long, so the rest was not read.'] : [];
  const found = listed.flatMap((raw, index) => {
    try {
      return advertised(raw);
    } catch (error) {
      const name = named.safeParse(raw).data?.name ?? `Tool ${index + 1}`;
      problems.push(`${name} cannot be used. ${toErrorBody(error).message}`);
      return [];
    }
  });
  const byName = Map.groupBy(found, ({ definition }) => toolOperationName('', definition.name));
  const tools = [...byName.values()].flatMap(([first, ...twins]) => {
    if (twins.every(({ pin }) => pin === first?.pin)) return first ?? [];
    problems.push(`${first?.definition.name} cannot be used. Two tools have that name.`);
    return [];
  });
  return { tools, problems };
}

/** For one server. Its list is always read, but is checked again only when a byte of it differs. */
export function toolLister(timeoutMs: number): (ask: Ask) => Promise<Listing> {
  let last: { text: string; listing: Listing } | undefined;
  return async (ask) => {
    const pages = await allPages(ask, timeoutMs);
    const text = JSON.stringify(pages);
    if (last?.text !== text) last = { text, listing: listingOf(pages) };
    return last.listing;
  };
}
