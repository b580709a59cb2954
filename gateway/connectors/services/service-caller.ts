import { createHmac } from 'node:crypto';
import type { ActuatorCall } from '../../contract/actuator.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { JsonObject } from '../../contract/json.ts';
import { CONNECTOR_LIMITS } from '../../contract/limits.ts';
import { UNMATCHED, type Connector, type Service } from '../../contract/operations/connectors.ts';
import { toolOperationName } from '../../formats/tool-operations.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { contentOf, toolError } from '../tool-output.ts';
import { toolFor, type ServiceRequest } from './routes.ts';
import { sendRequest } from './send-request.ts';

type ServiceConnector = Connector & { launch: Service };
export type Sender = ActuatorCall & { idempotencyKey?: string; approver?: string };

export function isService(connector: Connector): connector is ServiceConnector {
  return 'port' in connector.launch;
}

/** The gate gave the call this tool's tier, so the table must give the request this tool. */
export function routedRequest({ name, launch }: ServiceConnector, tool: string, input: JsonObject) {
  const route = launch.routes.find((one) => one.name === tool);
  const method = tool === UNMATCHED.get ? 'GET' : route?.method;
  // The gate has parsed it by the tool's schema, which has a method only if the route has none.
  const request = { method, ...input } as ServiceRequest;
  const due = toolFor(launch, request);
  if (due === tool) return request;
  const message = `That request is not for this tool. Use ${toolOperationName(name, due)}.`;
  throw new SallyportError('invalid_input', message);
}

function signedJwt(claims: JsonObject, secret: string): string {
  const signed = [{ alg: 'HS256', typ: 'JWT' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${createHmac('sha256', secret).update(signed).digest('base64url')}`;
}

/** Encoders differ in which characters they escape, for JSON and for URLs. */
function anySpellingOf(secret: string): RegExp {
  const spellings = secret.split('').map((char) => {
    const hex = char.charCodeAt(0).toString(16).padStart(4, '0');
    const percent = Buffer.from(char).toString('hex').replace(/../g, '%$&');
    return String.raw`(?:\\?\u${hex}|\\u${hex}|${percent})`;
  });
  return new RegExp(spellings.join(''), 'gi');
}

export type ServiceCaller = ReturnType<typeof createServiceCaller>;

export function createServiceCaller({ connectorSecrets, clock }: Kernel) {
  const underWay = new Map<AbortController, number>();

  async function call(connector: ServiceConnector, request: ServiceRequest, sender: Sender) {
    const { id, name, launch } = connector;
    const { owner, requester, approver, idempotencyKey, signal } = sender;
    const credential = connectorSecrets.get(id, 'credential');
    const jwtSecret = connectorSecrets.get(id, 'jwtSecret');
    const iat = Math.floor(clock.now() / 1000);
    const exp = iat + CONNECTOR_LIMITS.jwtSeconds;
    const bound = { aud: name, htm: request.method, htu: request.path, iat, exp };
    const jwt = signedJwt(
      { sub: owner, requester, approver, jti: sender.actionId, ...bound },
      jwtSecret,
    );
    const headers = {
      'sallyport-assertion': jwt,
      'sallyport-person': encodeURIComponent(owner ?? ''),
      ...(credential && { authorization: `Bearer ${credential}` }),
      ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
    };

    const own = new AbortController();
    const ends = [own.signal, AbortSignal.timeout(launch.timeoutSeconds * 1000), signal ?? []];
    underWay.set(own, id);
    let answer;
    try {
      answer = await sendRequest(launch.port, request, headers, AbortSignal.any(ends.flat()));
    } catch (error) {
      if (error instanceof Error && 'code' in error && error.code === 'ECONNREFUSED') {
        throw new SallyportError('connector_unavailable', `"${name}" is not listening. Start it.`);
      }
      throw new SallyportError('outcome_unknown', `"${name}" gave no whole answer in time.`);
    } finally {
      underWay.delete(own);
    }

    const { status } = answer;
    let { text } = answer;
    // A service may echo its request.
    for (const secret of [jwt, credential, jwtSecret].filter(Boolean)) {
      text = text.replace(anySpellingOf(secret), '[secret]');
    }
    if (status >= 200 && status < 300) return { content: contentOf({ content: [{ text }] }) };
    const isRefusal = status >= 400 && status < 500;
    if (isRefusal || idempotencyKey === undefined) throw toolError(`${status} ${text}`);
    throw new SallyportError('outcome_unknown', `"${name}" answered with the status ${status}.`);
  }

  return {
    call,
    /** One service's requests, or all of them. */
    abort(connector?: Connector): void {
      for (const [controller, id] of underWay) if (id === (connector?.id ?? id)) controller.abort();
    },
  };
}
