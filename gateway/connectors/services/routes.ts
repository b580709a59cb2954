import { SallyportError } from '../../contract/errors.ts';
import { isJsonObject, type JsonObject } from '../../contract/json.ts';
import {
  httpMethod,
  UNMATCHED,
  type ReviewedTool,
  type Route,
  type Service,
  type ToolTerms,
} from '../../contract/operations/connectors.ts';
import { describeCondition } from '../../formats/describe-rule.ts';
import { parseStrictJson } from '../../formats/strict-json.ts';
import { compileConditions, fold } from '../../kernel/policy/conditions.ts';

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

/** Only a path's one normal spelling is taken, so the card, the rules and the service all see it. */
export function segmentsOf(path: string): string[] {
  const segments = path.replace(/\/$/, '').split('/').slice(1).map(decoded);
  const isClear = path.startsWith('/') && !segments.some((segment) => AMBIGUOUS.test(segment));
  const normal = segments.map((segment) => `/${encodeURIComponent(segment)}`).join('');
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
  return fixed.every((part, at) => part === '*' || fold(part) === fold(segments[at] ?? ''));
}

function bodyMeets({ when, tier }: Route, body: string | undefined): boolean {
  if (!when?.length) return true;
  const parsed = parseStrictJson(body ?? '', 'The body');
  if (!isJsonObject(parsed)) throw new TypeError('The body is not an object.');
  return compileConditions(when, tier === 3 ? 'restrict' : 'permit')(parsed);
}

/** The name of the one tool that may send this request. The first route that matches wins. */
export function toolFor({ routes }: Service, { method, path, body }: ServiceRequest): string {
  const segments = segmentsOf(path);
  try {
    const route = routes.find(
      (one) =>
        one.method === method && fits(segmentsOf(one.path), segments) && bodyMeets(one, body),
    );
    return route?.name ?? (method === 'GET' ? UNMATCHED.get : UNMATCHED.other);
  } catch {
    return UNMATCHED.other;
  }
}

export function describeRoute({ method, path, when = [] }: Route): string {
  const conditions = when.map(describeCondition).join(' and ');
  return `${method} ${path}${conditions && `, when the body's ${conditions}`}`;
}

function schemaFor(method?: Route['method']): JsonObject {
  const properties = {
    ...(!method && { method: { type: 'string', enum: httpMethod.options } }),
    path: { type: 'string', maxLength: 2000 },
    query: { type: 'object', additionalProperties: { type: 'string' } },
    ...(method !== 'GET' && { body: { type: 'string', description: 'JSON text, sent as it is' } }),
  };
  return { type: 'object', properties, required: method ? ['path'] : ['method', 'path'] };
}

/** A tool for each route, and two for whatever matches none. */
export function toolsOf(service: Service, output: Pick<ToolTerms, 'readers' | 'trusted'>) {
  const unmatched = { tier: 3, commitClass: 'uncatalogued', idempotent: false } as const;
  function tool(
    {
      name,
      method,
      tier,
      commitClass,
      idempotent,
    }: Omit<Route, 'path' | 'method'> & Partial<Route>,
    description: string,
  ): ReviewedTool {
    const definition = { name, description, inputSchema: schemaFor(method) };
    return { definition, terms: { tier, commitClass, idempotent, ...output } };
  }
  const getTier = service.getsOnlyRead ? 1 : 3;
  return [
    ...service.routes.map((route) => tool(route, describeRoute(route))),
    tool({ ...unmatched, name: UNMATCHED.get, method: 'GET', tier: getTier }, 'Any other GET'),
    tool({ ...unmatched, name: UNMATCHED.other }, 'Any other request'),
  ];
}
