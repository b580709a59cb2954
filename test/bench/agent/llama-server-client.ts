import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** The gateway ends a model process with SIGKILL, which closes this shell's input. */
const UNTIL_INPUT_ENDS = 'exec 3<&0; (read _ <&3; kill -9 $$) >&- 2>&- & exec "$@"';
const POLL_MS = 5;

/** Starts llama-server on a socket file, and waits until it has loaded its model. */
export async function startLlamaServer(binary, args, socketPath) {
  const command = ['-c', UNTIL_INPUT_ENDS, 'sh', binary, ...args, '--host', socketPath];
  const child = spawn('/bin/sh', command, { stdio: ['pipe', 'ignore', 'pipe'] });
  let lastWords = '';
  child.stderr.on('data', (chunk) => {
    lastWords = `${lastWords}${chunk}`.slice(-300);
    // It would go on with no grammar, and lose tasks for that.
    if (chunk.includes('failed to parse grammar')) child.kill('SIGKILL');
  });

  async function send(path, body, signal) {
    const sent = request({ socketPath, path, method: body ? 'POST' : 'GET', signal });
    sent.end(body && JSON.stringify(body));
    const [response] = await once(sent, 'response');
    if (response.statusCode !== 200) throw new Error(`llama-server: ${await text(response)}`);
    return response;
  }

  while (!(await send('/health').catch(() => undefined))) {
    if (child.exitCode !== null || child.signalCode) throw new Error(lastWords);
    await sleep(POLL_MS);
  }
  return {
    post: async (path, body) => JSON.parse(await text(await send(path, body))),
    async *stream(path, body, signal) {
      const input = await send(path, { ...body, stream: true }, signal);
      for await (const line of createInterface({ input })) {
        if (line.startsWith('data: {')) yield JSON.parse(line.slice('data: '.length));
      }
    },
  };
}
