import type {
  Bridge,
  RequestInput,
  WindowAnswers,
  WindowRequest,
} from '../../gateway/contract/bridge.ts';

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
  if ('value' in reply) return reply.value;
  // Loaded late, because it brings zod, which the first screen can do without.
  const { fromRefusal } = await import('../../gateway/contract/errors.ts');
  throw fromRefusal(reply);
}
