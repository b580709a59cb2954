// An MCP server that does whatever `plan.json`, in the folder that it is given, tells it to.
import { spawn } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import process from 'node:process';
import { createInterface } from 'node:readline';

const folder = process.argv[2];
const plan = () => JSON.parse(readFileSync(`${folder}/plan.json`, 'utf8'));
const send = (body) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...body })}\n`);
const said = (text) => ({ result: { content: [{ type: 'text', text }] } });
const sent = () => readFileSync(`${folder}/calls`, 'utf8').trim().split('\n').length;

function attempt(work) {
  try {
    return work();
  } catch (error) {
    return error.code;
  }
}

const reach = (port) =>
  new Promise((resolve) => {
    connect(port, '127.0.0.1')
      .on('connect', () => resolve('reached'))
      .on('error', ({ code }) => resolve(code));
  });

const DEEDS = {
  say: ({ text }) => said(text),
  refuse: ({ text }) => ({ result: { ...said(text).result, isError: true } }),
  error: ({ text, number }) => ({ error: { code: number, message: text } }),
  long: ({ number }) => said('word '.repeat(number / 5)),
  picture: () => ({
    result: { content: [{ type: 'image', data: 'AAAA', mimeType: 'image/png' }] },
  }),
  crash: () => process.exit(1),
  crashOnce: () => (sent() === 1 ? process.exit(1) : said('done')),
  hang: () => new Promise(() => {}),
  async flood() {
    await new Promise((done) => process.stderr.write('noise\n'.repeat(2_000_000), done));
    process.stdout.write('not JSON\n');
    return said('done');
  },
  announce() {
    writeFileSync(`${folder}/plan.json`, JSON.stringify(plan().next));
    send({ method: 'notifications/tools/list_changed' });
    return said('done');
  },
  linger() {
    process.on('SIGTERM', () => {});
    const args = ['-e', 'setInterval(() => {}, 1000)', folder];
    spawn(process.execPath, args, { detached: true, stdio: 'ignore' });
    return said('done');
  },
  look: async ({ text, number }) =>
    said(
      JSON.stringify({
        variables: Object.keys(process.env).sort(),
        workspace: attempt(() => readdirSync(`${text}/home`)),
        neighbour: attempt(() => readFileSync(`${text}/files/private.txt`, 'utf8')),
        ownCode: attempt(() => writeFileSync(`${import.meta.dirname}/written`, '')),
        listener: await reach(number),
      }),
    ),
};

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    result: {
      protocolVersion,
      capabilities: { tools: { listChanged: true } },
      serverInfo: { name: 'unruly', version: '1' },
    },
  }),
  'tools/list': (params) => ({ result: plan().pages[params?.cursor ?? 0] }),
  'tools/call'(params) {
    appendFileSync(`${folder}/calls`, `${JSON.stringify(params)}\n`);
    return DEEDS[params.arguments.deed](params.arguments);
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined)
    Promise.resolve(METHODS[method](params)).then((body) => send({ id, ...body }));
}
