import { toRefusal } from '../../gateway/contract/errors.ts';
import { scope } from '../../gateway/contract/roles.ts';
import { createAgent } from '../../models/agent/agent.ts';
import { meanings } from '../models/sentences.ts';

/**
 * The real agent loop and the real gate, around an engine that gives `answers` in order. A command
 * must be a sentence of the syntax that it is offered. A list stands for rivals that score the same.
 */
export async function scriptedTurn(workspace, turn, answers, { canThink = false } = {}) {
  const { key } = await workspace.run('session.open', { kb: turn.kb, scopes: scope.options });
  const seen = { prompts: [], told: [], calls: [], grammars: [] };
  const next = (prompt) => (seen.prompts.push(prompt), answers.shift());
  const engine = {
    contextTokens: 8192,
    usedTokens: () => 0,
    canThink,
    countTokens: (text) => Math.ceil(text.length / 4),
    render: ({ messages }) => messages.map(({ text }) => text).join('\n'),
    think: async () => (canThink ? { text: 'Hm.', ended: true } : undefined),
    choose: async (prompt, syntax) =>
      [next(prompt)].flat().map((text) => {
        const [value] = meanings(syntax, text);
        if (!value) throw new Error(`"${text}" is not offered.`);
        return { value, text, score: 0 };
      }),
    write: async (prompt, { gbnf }) => (seen.grammars.push(gbnf), next(prompt)),
  };
  const gate = {
    signal: new AbortController().signal,
    tell: (message) => seen.told.push(message),
    async submit(step, { background } = {}) {
      const answer = await workspace.gateway
        .submit(key, step)
        .then(
          (action) => (action.status === 'preparing' ? workspace.settled(action) : action),
          toRefusal,
        );
      if (!background) seen.calls.push({ ...step, answer });
      return answer;
    },
  };
  const { message, ...rest } = turn;
  await createAgent({ engine, reader: async () => engine }).converse(
    { key, mode: 'model', context: [], jobs: [], waiting: 0, cause: { message }, ...rest },
    gate,
  );
  return {
    ...seen,
    context: seen.prompts[0].messages[0].text,
    lastRead: seen.prompts.at(-1).messages.at(-1).text,
  };
}
