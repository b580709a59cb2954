import { z } from 'zod';
import { tier } from '../action.ts';
import { jsonObject } from '../json.ts';
import { CONNECTOR_LIMITS } from '../limits.ts';
import { count, digest, filePath, nothing, plainName } from '../names.ts';
import { inPerson, live, read } from '../operation.ts';
import { condition } from '../policy.ts';
import { ADMINS, EVERYONE } from '../roles.ts';
import { effect } from '../world.ts';

/** It has no dot or underscore, so an operation's name and its MCP name each split in one way. */
export const connectorName = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,23}$/, 'must be up to 24 small letters, digits and hyphens')
  .refine((name) => !['workspace', 'knowledge', 'connector'].includes(name), 'is a reserved name');

export const toolName = z
  .string()
  .regex(/^[\w.-]{1,64}$/, 'must be up to 64 letters, digits, dots, hyphens and underscores');

const paths = z.array(filePath).max(CONNECTOR_LIMITS.grants).default([]);

export const launch = z.strictObject({
  command: z.array(filePath).min(1).max(100).describe('The program, and then its arguments'),
  readable: paths,
  writable: paths,
  timeoutSeconds: z.int().min(1).max(CONNECTOR_LIMITS.longestTimeoutSeconds).default(50),
});
/** With `bundled`, it runs among the files of the extension that has its name. */
const storedLaunch = launch.extend({ bundled: z.literal(true).optional() });
export type Launch = z.infer<typeof storedLaunch>;

/** What a pin covers. */
const toolDefinition = z.strictObject({
  name: toolName,
  description: z.string(),
  inputSchema: jsonObject,
});
export type ToolDefinition = z.infer<typeof toolDefinition>;

export const toolTerms = z.strictObject({
  tier: tier.default(3).describe('1 only if the tool changes nothing'),
  commitClass: z
    .string()
    .regex(/^[a-z][a-z0-9_]{0,63}$/, 'must be small letters, digits and underscores')
    .default('outside_write'),
  idempotent: z.boolean().default(false),
  reversible: z.boolean().default(false).describe('A person can take it back, in the tool itself'),
  effects: z.array(effect).max(effect.options.length).optional().describe('What it really does'),
  readers: z.array(plainName).max(50).describe('Reader groups. An empty list means everyone'),
  trusted: z.boolean().default(false).describe('Its output does not taint a session'),
});
export type ToolTerms = z.infer<typeof toolTerms>;

export const httpMethod = z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']);

/** The tools for requests that match no route. */
export const UNMATCHED = { get: 'get', other: 'other' };

export const route = toolTerms.omit({ readers: true, trusted: true }).extend({
  name: z.string().regex(/^[\w-]{1,64}$/, 'must be letters, digits, hyphens and underscores'),
  method: httpMethod,
  path: z.string().max(500).describe('* is any one part, and a final ** is any number of them'),
  when: z.array(condition).max(20).optional().describe('Conditions on the JSON body'),
});
export type Route = z.infer<typeof route>;

function hasOwnNames(routes: Route[]): boolean {
  const names = [...routes.map(({ name }) => name), ...Object.values(UNMATCHED)];
  return new Set(names).size === names.length;
}

export const service = launch.pick({ timeoutSeconds: true }).extend({
  port: z.int().min(1).max(65_535),
  getsOnlyRead: z.boolean().default(false),
  routes: z
    .array(route)
    .max(CONNECTOR_LIMITS.routes)
    .refine(hasOwnNames, 'must each have a name of their own, other than "get" and "other"'),
});
export type Service = z.infer<typeof service>;

const reviewedTool = z.strictObject({
  definition: toolDefinition,
  terms: toolTerms,
  /** How the server's definition differed from the pinned one. */
  suspended: z
    .array(
      z.strictObject({ subject: z.string(), before: z.string(), after: z.string().nullable() }),
    )
    .optional(),
});
export type ReviewedTool = z.infer<typeof reviewedTool>;

const connector = z.strictObject({
  /** Never reused. */
  id: count,
  name: connectorName,
  launch: z.union([storedLaunch, service]),
  tools: z.array(reviewedTool),
});
export type Connector = z.infer<typeof connector>;

const advertisedTool = z.strictObject({
  definition: toolDefinition,
  pin: digest,
  /** The annotations that the server set to true. They decide nothing. */
  hints: z.array(z.string()),
});
export type AdvertisedTool = z.infer<typeof advertisedTool>;

const system = 'workspace';
const forAdmins = { system, roles: ADMINS } as const;
const administration = { ...forAdmins, administration: true, reversible: false } as const;
const revocation = { ...forAdmins, exempt: true, urgent: true, result: nothing } as const;
const named = z.strictObject({ connector: connectorName });

export const connectorOperations = {
  'connector.list': read({
    summary: 'The connectors, and their reviewed tools.',
    ...forAdmins,
    input: nothing,
    result: z.strictObject({ sandboxed: z.boolean(), connectors: z.array(connector) }),
  }),
  'connector.add': live({
    summary: 'Add an MCP server, to run in a sandbox. None of its tools can be called yet.',
    ...administration,
    commitClass: 'connector_add',
    input: named.extend(launch.shape),
    result: nothing,
  }),
  'connector.add_service': live({
    summary: 'Add an HTTP service on loopback, with its table of routes.',
    ...administration,
    commitClass: 'catalog_change',
    secrets: ['jwtSecret', 'credential'],
    input: named.extend({
      ...service.shape,
      ...toolTerms.pick({ readers: true, trusted: true }).shape,
      jwtSecret: z.string().min(32).max(1000),
      credential: z
        .string()
        .regex(
          /^([!-~]{8,4000})?$/,
          'must be empty, or 8 or more printable characters with no space',
        )
        .default(''),
    }),
    result: nothing,
  }),
  'connector.inspect': inPerson({
    summary: 'Start a connector, and list the tools that it advertises.',
    ...forAdmins,
    input: named,
    result: z.strictObject({ tools: z.array(advertisedTool), problems: z.array(z.string()) }),
  }),
  'connector.review': live({
    summary: 'Put one tool in the catalog, pinned to the definition that you read.',
    ...administration,
    commitClass: 'catalog_change',
    input: named.extend({ tool: toolName, pin: digest, ...toolTerms.shape }),
    result: z.strictObject({ operation: z.string() }),
  }),
  'connector.withdraw': inPerson({
    summary: 'Take one tool out of the catalog, at once.',
    ...revocation,
    input: named.extend({ tool: toolName }),
  }),
  'connector.remove': inPerson({
    summary: 'Stop a connector and take all its tools out of the catalog, at once.',
    ...revocation,
    input: named,
  }),
  'connector.tools': read({
    summary: 'The outside tools that you may call. Ask again with an offset for the rest.',
    system,
    roles: EVERYONE,
    scope: 'any',
    exempt: true,
    input: z.strictObject({ offset: count.default(0) }),
    result: z.strictObject({
      total: count,
      tools: z.array(
        z.strictObject({ operation: z.string(), summary: z.string(), tier, input: jsonObject }),
      ),
    }),
  }),
};
