// The model process. It holds a session key and a pipe, and nothing else.
import '../gateway/guard/network-guard.ts';

import { createAgent } from './agent/agent.ts';
import { READER_TOKENS } from './agent/second-opinion.ts';
import { createEngine, type Engine } from './engine/engine.ts';
import { openWindow } from './engine/load-model.ts';
import { runJob } from './run-job.ts';

await runJob(async (model, usage, { contextTokens, prefixFolder }) => {
  const open = async (tokens: number) =>
    createEngine(await openWindow(model, tokens), usage, prefixFolder);
  let second: Promise<Engine> | undefined;
  return createAgent({
    engine: await open(contextTokens),
    reader: () => (second ??= open(READER_TOKENS)),
  });
});
