import type {
  Bridge,
  RequestInput,
  WindowAnswers,
  WindowRequest,
} from '../../gateway/contract/bridge.ts';
import { fromRefusal } from '../../gateway/contract/errors.ts';

declare global {
  interface Window {
    sallyport: Bridge;
  }
}

export const bridge = window.sallyport;

/** Asks the main process. A refusal is thrown as a `SallyportError`. */
export async function request<Name extends WindowRequest>(
  name: Name,
  input: RequestInput<Name>,
): Promise<WindowAnswers[Name]> {
  const reply = await bridge.request(name, input);
  if ('error' in reply) throw fromRefusal(reply);
  return reply.value;
}
