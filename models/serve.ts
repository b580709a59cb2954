import { createInterface } from 'node:readline';
import type { Action } from '../gateway/contract/action.ts';
import { toErrorBody, type Refusal } from '../gateway/contract/errors.ts';
import type { FromModel, ToModel, Turn } from '../gateway/contract/model-pipe.ts';
import type { Agent } from './agent/agent.ts';
import type { TokenCounts } from './engine/engine.ts';

type Done = Extract<FromModel, { type: 'done' }>;

export function send(message: FromModel): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

/** Takes turns over standard input and output, until the gateway goes. */
export async function serve(agent: Agent, usage: TokenCounts): Promise<void> {
  let running = new AbortController();
  let answer = Promise.withResolvers<Action | Refusal>();

  async function finish(work: () => Promise<Pick<Done, 'values' | 'fill'>>): Promise<void> {
    Object.assign(usage, { promptTokens: 0, generatedTokens: 0 });
    try {
      send({ type: 'done', ...(await work()), ...usage });
    } catch (error) {
      send({ type: 'done', error: toErrorBody(error), ...usage });
    }
  }

  function take(turn: Turn) {
    const { signal } = (running = new AbortController());
    send({ type: 'thinking' });
    return agent.converse(turn, {
      signal,
      tell: send,
      submit(step, options) {
        signal.throwIfAborted();
        answer = Promise.withResolvers();
        send({ type: 'submit', key: turn.key, step, ...options });
        return answer.promise;
      },
    });
  }

  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line) as ToModel;
    if (message.type === 'turn') void finish(async () => ({ fill: await take(message) }));
    if (message.type === 'extract')
      void finish(async () => ({ values: await agent.extract(message.text, message.properties) }));
    if (message.type === 'answer') answer.resolve(message.answer);
    if (message.type === 'stop') {
      running.abort();
      answer.resolve({ error: { code: 'cancelled', message: 'The person stopped the turn.' } });
    }
  }
  // The gateway has gone.
  process.exit();
}
