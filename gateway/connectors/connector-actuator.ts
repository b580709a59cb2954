import { touchesNothing, type Step } from '../contract/action.ts';
import type { Actuator } from '../contract/actuator.ts';
import { SallyportError } from '../contract/errors.ts';
import type { JsonObject } from '../contract/json.ts';
import { effectsInWords } from '../formats/tool-operations.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { suspendedMessage } from '../kernel/policy/rights.ts';
import type { Registry } from './registry.ts';
import { ServerError } from './requests.ts';
import type { Servers } from './servers.ts';
import {
  isService,
  routedRequest,
  type Sender,
  type ServiceCaller,
} from './services/service-caller.ts';
import { contentOf, toolAnswer, toolError } from './tool-output.ts';

/** JSON-RPC's "method not found" and "invalid params": the server says that it never ran the tool. */
const NEVER_RAN: unknown[] = [-32601, -32602];

const isUnanswered = (error: unknown): error is SallyportError =>
  error instanceof SallyportError && error.code === 'outcome_unknown';

function onlyStep([step, ...more]: Step[]): Step {
  if (!step || more.length > 0) throw new TypeError('A connector takes one call at a time.');
  return step;
}

function checkIsStillAllowed({ isStillAllowed }: Sender): void {
  if (isStillAllowed?.()) return;
  throw new SallyportError('denied', 'A key, a right or the policy changed, so it was not sent.');
}

export function createConnectorActuator(
  kernel: Kernel,
  registry: Registry,
  servers: Servers,
  services: ServiceCaller,
): Actuator {
  function entryOf({ operation }: Step) {
    const entry = kernel.catalog.get().get(operation);
    if (!entry?.outside) throw new SallyportError('denied', `${operation} has been withdrawn.`);
    if (entry.outside.suspended) throw new SallyportError('denied', suspendedMessage(operation));
    return { ...entry, ...entry.outside };
  }

  async function call(step: Step, sender: Sender): Promise<JsonObject> {
    const { signal, idempotencyKey } = sender;
    const decided = entryOf(step);
    const connector = registry.required(decided.connector);
    if (isService(connector)) {
      await sender.recorded;
      servers.checkMayRun(connector);
      checkIsStillAllowed(sender);
      return services.call(connector, routedRequest(connector, decided.tool, step.input), sender);
    }
    const { ask, kill } = await servers.open(connector);
    await sender.recorded;
    // Starting it took time, and reading its list may have suspended this tool.
    servers.checkMayRun(connector);
    if (entryOf(step).pin !== decided.pin) throw new SallyportError('stale', 'The tool changed.');
    if (signal?.aborted) throw new SallyportError('cancelled', 'It was not sent.');
    checkIsStillAllowed(sender);

    const { timeoutSeconds } = connector.launch;
    const _meta = idempotencyKey ? { 'sallyport/idempotencyKey': idempotencyKey } : undefined;
    const params = { name: decided.tool, arguments: step.input, _meta };
    const patience = { signal, timeoutMs: timeoutSeconds * 1000 };
    let answer;
    try {
      answer = toolAnswer.parse(await ask('tools/call', params, patience));
    } catch (error) {
      if (
        error instanceof ServerError &&
        (decided.kind === 'read' || NEVER_RAN.includes(error.code))
      ) {
        throw toolError(error.message);
      }
      // Only a dead process is sure not to do it later.
      await kill();
      const message = `"${connector.name}" ended, or gave no usable answer in ${timeoutSeconds} s.`;
      throw new SallyportError('outcome_unknown', message);
    }
    const content = contentOf(answer);
    if (answer.isError) throw toolError(content.join('\n'));
    return { content };
  }

  return {
    async read(step, asker) {
      try {
        return { result: await call(step, asker) };
      } catch (error) {
        if (!isUnanswered(error)) throw error;
        throw new SallyportError('connector_unavailable', error.message);
      }
    },

    /** It has no effect digest, so the gate says on the card that only the call is bound. */
    preview(steps) {
      const step = onlyStep(steps);
      const { tool, connector, summary, canBeTakenBack, ...terms } = entryOf(step);
      const found = registry.required(connector);
      if (isService(found)) routedRequest(found, tool, step.input);
      const diff = Object.entries(step.input).map(([subject, value]) => {
        return { subject, before: null, after: JSON.stringify(value) };
      });
      const route = isService(found) ? `: ${summary}` : '';
      const undo = canBeTakenBack
        ? ' Its reviewer says that it can be taken back in the tool.'
        : '';
      const reviewed = ` Effects: ${effectsInWords(terms)}.${undo}`;
      const touches = touchesNothing();
      return Promise.resolve({
        description: `Call the outside tool ${tool} of the connector ${connector}${route}.${reviewed}`,
        warnings: [],
        cost: {},
        preview: { diff, touches },
      });
    },

    async apply(steps, dispatch) {
      const step = onlyStep(steps);
      const { idempotent } = entryOf(step);
      const send = () => call(step, dispatch);
      try {
        return [await send()];
      } catch (error) {
        if (!idempotent || !isUnanswered(error)) throw error;
        // If this fails too, for whatever reason, the first may still have landed.
        return [await send().catch(() => Promise.reject(error))];
      }
    },

    landed: () => Promise.reject(new TypeError('An outside tool cannot be asked what landed.')),
    discard: () => Promise.resolve(),
  };
}
