// The model process. It holds a session key and a pipe, and nothing else.
import '../gateway/guard/network-guard.ts';
import { DRAWER_LIMITS } from '../gateway/contract/limits.ts';
import { createAgent } from './agent/agent.ts';
import { createEngine, type Engine } from './engine/engine.ts';
import { LEAST_CONTEXT_TOKENS, openWindow } from './engine/load-model.ts';
import { runJob } from './run-job.ts';

await runJob(async (model, usage, { prefixFolder }) => {
  const open = async (tokens: number) =>
    createEngine(await openWindow(model, tokens), usage, prefixFolder);
  let second: Promise<Engine> | undefined;
  return createAgent({
    engine: await open(DRAWER_LIMITS.contextTokens),
    reader: () => (second ??= open(LEAST_CONTEXT_TOKENS)),
  });
});
