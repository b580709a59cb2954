import { z } from 'zod';
import packageJson from '../../../package.json' with { type: 'json' };
import { action, proposal } from '../../contract/action.ts';
import { catalog } from '../../contract/catalog.ts';
import { ERROR_STATUS, errorBody } from '../../contract/errors.ts';
import { GATE_LIMITS } from '../../contract/limits.ts';
import { id } from '../../contract/names.ts';
import type { Operation } from '../../contract/operation.ts';
import { loginInput } from '../../contract/operations/identity.ts';
import { jsonSchemaOf } from '../operation-description.ts';

function reference(name: string) {
  return { $ref: `#/components/schemas/${name}` };
}

function json(description: string, schema: object) {
  return { description, content: { 'application/json': { schema } } };
}

function operationSchemas([name, { input, result, summary }]: [string, Operation]) {
  const call = proposal.extend({
    operation: z.literal(name),
    // The gate takes a missing input for an empty one.
    input: input.safeParse({}).success ? input.optional() : input,
  });
  return [
    [name, jsonSchemaOf(call.describe(summary), 'input')],
    [`${name}.result`, jsonSchemaOf(result, 'output')],
  ] as const;
}

function refusals() {
  const byStatus = Map.groupBy(Object.entries(ERROR_STATUS), ([, status]) => status);
  const responses = [...byStatus].map(([status, codes]) => {
    const description = `Refused: ${codes.map(([code]) => code).join(', ')}.`;
    return [status, json(description, reference('Refusal'))] as const;
  });
  return Object.fromEntries(responses);
}

function paths() {
  const token = jsonSchemaOf(z.strictObject({ token: z.string() }), 'output');
  const login = {
    operationId: 'login',
    summary: 'Sign in.',
    security: [],
    requestBody: { required: true, ...json('Who', jsonSchemaOf(loginInput, 'input')) },
    responses: { 200: json('A bearer token.', token), ...refusals() },
  };
  const submit = {
    operationId: 'submit',
    summary: 'Submit one operation. The schema OPERATION.result describes its result.',
    parameters: [
      {
        name: 'Idempotency-Key',
        in: 'header',
        description: "The same as the body's idempotencyKey.",
        schema: { type: 'string' },
      },
    ],
    requestBody: { required: true, ...json('The call', reference('Proposal')) },
    responses: {
      200: json('It ran, or failed.', reference('Action')),
      202: {
        ...json('It is parked or still running.', reference('Action')),
        headers: { Location: { required: true, schema: { type: 'string' } } },
      },
      ...refusals(),
    },
  };
  const getAction = {
    operationId: 'getAction',
    summary: 'An action. A key sees only its own.',
    parameters: [
      { name: 'id', in: 'path', required: true, schema: jsonSchemaOf(id, 'input') },
      {
        name: 'wait',
        in: 'query',
        description: `Seconds to hold while it is parked or running, up to ${GATE_LIMITS.waitSeconds}.`,
        schema: { type: 'number', minimum: 0 },
      },
    ],
    responses: { 200: json('The action.', reference('Action')), ...refusals() },
  };
  return {
    '/v1/login': { post: login },
    '/v1/actions': { post: submit },
    '/v1/actions/{id}': { get: getAction },
  };
}

function describeApi() {
  const { productName: title, version, description } = packageJson;
  return {
    openapi: '3.1.0',
    info: { title, version, description },
    security: [{ bearer: [] }],
    paths: paths(),
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
      schemas: {
        Action: jsonSchemaOf(action, 'output'),
        Refusal: jsonSchemaOf(z.strictObject({ error: errorBody, id: id.optional() }), 'output'),
        Proposal: {
          oneOf: [...catalog.keys()].map(reference),
          discriminator: { propertyName: 'operation' },
        },
        ...Object.fromEntries([...catalog].flatMap(operationSchemas)),
      },
    },
  };
}

/** Kept, since anyone may ask for it and making it holds the gateway. */
let described: ReturnType<typeof describeApi> | undefined;

/** OpenAPI 3.1, whose schemas are plain JSON Schema. */
export function openApiDocument(url: string) {
  return { ...(described ??= describeApi()), servers: [{ url }] };
}
