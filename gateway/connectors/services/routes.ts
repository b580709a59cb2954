import { SallyportError } from '../../contract/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../../contract/json.ts';
import { foldName } from '../../contract/names.ts';
import {
  httpMethod,
  UNMATCHED,
  type ReviewedTool,
  type Route,
  type Service,
  type ToolTerms,
} from '../../contract/operations/connectors.ts';
import { describeRoute } from '../../formats/describe-route.ts';
import { parseStrictJson } from '../../formats/strict-json.ts';
import { compileConditions } from '../../kernel/policy/conditions.ts';

export interface ServiceRequest {
  method: Route['method'];
  path: string;
  query?: Record<string, string>;
  body?: string;
}

/** Servers disagree on what these mean in a path, so none is sent. */
const AMBIGUOUS = /[/\\;%\p{Cc}]|^[.\s]*$|\s$/u;

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return '%';
  }
}

/** RFC 3986 lets a path hold these as they are, and routers look for them so: `/jobs/7:cancel`. */
const encoded = (segment: string) =>
  encodeURIComponent(segment).replace(/%(?:24|26|2C|3A|3D|40)/g, decodeURIComponent);

/** Only a path's one normal spelling is taken, so the card, the rules and the service all see it. */
export function segmentsOf(path: string): string[] {
  if (/[?#]/.test(path)) {
    const message = 'The path is not in normal form. Use no ? or #; parameters go in "query".';
    throw new SallyportError('invalid_input', message);
  }
  const segments = path.replace(/\/$/, '').split('/').slice(1).map(decoded);
  const isClear = path.startsWith('/') && !segments.some((segment) => AMBIGUOUS.test(segment));
  const normal = segments.map((segment) => `/${encoded(segment)}`).join('');
  if (isClear && [normal, `${normal}/`].includes(path)) return segments;
  const advice = isClear
    ? `Write it as ${normal}.`
    : 'Start it with /, and use no ;, .. or empty part.';
  throw new SallyportError('invalid_input', `The path is not in normal form. ${advice}`);
}

function fits(pattern: string[], segments: string[]): boolean {
  const isOpen = pattern.at(-1) === '**';
  const fixed = isOpen ? pattern.slice(0, -1) : pattern;
  if (isOpen ? segments.length < fixed.length : segments.length !== fixed.length) return false;
  return fixed.every((part, at) => part === '*' || foldName(part) === foldName(segments[at] ?? ''));
}

/** The earlier route, if any, that takes every request that the one at this place would. */
export function routeHiding(routes: Route[], at: number): Route | undefined {
  const { method, path = '/' } = routes[at] ?? {};
  const own = segmentsOf(path);
  return routes.slice(0, at).find((earlier) => {
    if (earlier.method !== method || earlier.when?.length) return false;
    const pattern = segmentsOf(earlier.path);
    if (own.at(-1) !== '**') return fits(pattern, own);
    return pattern.at(-1) === '**' && fits(pattern, own.slice(0, -1));
  });
}

/** Some servers ignore a key's case, so they would read another value than the condition did. */
function hasLookAlike(value: Json | undefined, [key, ...rest]: string[]): boolean {
  if (key === undefined) return false;
  if (Array.isArray(value)) return value.some((item) => hasLookAlike(item, rest));
  if (!isJsonObject(value)) return false;
  const isAlike = (other: string) => other !== key && foldName(other) === foldName(key);
  return Object.keys(value).some(isAlike) || hasLookAlike(value[key], rest);
}

function bodyMeets({ when, tier }: Route, { body, query = {} }: ServiceRequest): boolean {
  if (!when?.length) return true;
  const parsed = parseStrictJson(body ?? '', 'The body');
  if (!isJsonObject(parsed)) throw new TypeError('The body is not an object.');
  // Some servers let the query override the body, also as `name[inner]`.
  const inQuery = Object.keys(query).map((key) => foldName(key).split(/[[.]/)[0]);
  for (const path of when.map(({ argument }) => argument.split('.'))) {
    if (hasLookAlike(parsed, path) || inQuery.includes(foldName(path[0] ?? ''))) {
      throw new TypeError('The service may read another value.');
    }
  }
  return compileConditions(when, tier === 3 ? 'restrict' : 'permit')(parsed);
}

/** Several frameworks take the method from a parameter named `_method`. */
function overridesMethod({ query = {}, body = '' }: ServiceRequest): boolean {
  const unescaped = body.replace(/\\u([0-9a-f]{4})/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
  return Object.keys(query).map(foldName).includes('_method') || /"_method"\s*:/i.test(unescaped);
}

/** The name of the one tool that may send this request. The first route that matches wins. */
export function toolFor({ routes }: Service, request: ServiceRequest): string {
  const { method, path } = request;
  const segments = segmentsOf(path);
  if (overridesMethod(request)) return UNMATCHED.other;
  try {
    const route = routes.find(
      (one) =>
        one.method === method && fits(segmentsOf(one.path), segments) && bodyMeets(one, request),
    );
    return route?.name ?? (method === 'GET' ? UNMATCHED.get : UNMATCHED.other);
  } catch {
    return UNMATCHED.other;
  }
}

function schemaFor(method?: Route['method']): JsonObject {
  const properties = {
    ...(!method && { method: { type: 'string', enum: httpMethod.options } }),
    path: { type: 'string', maxLength: 2000, description: 'From the first /, with no query' },
    query: { type: 'object', additionalProperties: { type: 'string' } },
    ...(method !== 'GET' && { body: { type: 'string', description: 'JSON text, sent as it is' } }),
  };
  return { type: 'object', properties, required: method ? ['path'] : ['method', 'path'] };
}

/** A tool for each route, and two for whatever matches none. */
export function toolsOf(service: Service, output: Pick<ToolTerms, 'readers' | 'trusted'>) {
  const unmatched = {
    tier: 3,
    commitClass: 'uncatalogued',
    idempotent: false,
    reversible: false,
  } as const;
  function tool(
    { name, method, path, when, ...terms }: Omit<Route, 'path' | 'method'> & Partial<Route>,
    description: string,
  ): ReviewedTool {
    const definition = { name, description, inputSchema: schemaFor(method) };
    return { definition, terms: { ...terms, ...output } };
  }
  const getTier = service.getsOnlyRead ? 1 : 3;
  return [
    ...service.routes.map((route) => tool(route, describeRoute(route))),
    tool({ ...unmatched, name: UNMATCHED.get, method: 'GET', tier: getTier }, 'Any other GET'),
    tool({ ...unmatched, name: UNMATCHED.other }, 'Any other request'),
  ];
}
