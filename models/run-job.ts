import { writeFile } from 'node:fs/promises';
import type { LlamaModel } from 'node-llama-cpp';
import { toErrorBody } from '../gateway/contract/errors.ts';
import type { ModelJob } from '../gateway/contract/model-pipe.ts';
import type { Agent } from './agent/agent.ts';
import type { TokenCounts } from './engine/engine.ts';
import { inspectModel } from './engine/inspect-model.ts';
import { loadModel, openLlama } from './engine/load-model.ts';
import { send, serve } from './serve.ts';

type MakeAgent = (model: LlamaModel, usage: TokenCounts, job: ModelJob) => Promise<Agent>;

/** Does the job that this process was started with, over its standard input and output. */
export async function runJob(makeAgent: MakeAgent): Promise<void> {
  // Standard output is the pipe, so nothing that a library prints may reach it.
  console.log = console.info = console.error;
  // When memory runs out, Linux is to end this process and not the gateway. Others have no such file.
  await writeFile('/proc/self/oom_score_adj', '1000').catch(() => undefined);
  const job = JSON.parse(process.argv[2] ?? '') as ModelJob;
  try {
    const llama = await openLlama();
    if (job.task === 'inspect') {
      return send({ type: 'facts', facts: await inspectModel(llama, job) });
    }
    const usage = { promptTokens: 0, generatedTokens: 0 };
    await serve(await makeAgent(await loadModel(llama, job), usage, job), usage);
  } catch (error) {
    const { message } = toErrorBody(error);
    const reason = job.task === 'inspect' ? message : `The model could not be loaded: ${message}`;
    send({ type: 'unusable', reason });
  }
}
