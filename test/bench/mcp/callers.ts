import assert from 'node:assert/strict';
import { Agent, request } from 'node:http';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

export const TEXT = 'hello';

/** What the official client would send, sent by `node:http`, which costs a fraction as much. */
function replaying(url, { headers, body }) {
  const { hostname: host, port, pathname: path } = url;
  const agent = new Agent({ keepAlive: true });
  const options = { host, port, path, agent, method: 'POST', headers };
  const message = JSON.parse(body);
  // Far from the official client's own, since the peer's session holds both.
  let id = 1e9;

  const post = (text) =>
    new Promise((resolve, reject) => {
      const sent = request(options, (response) => {
        let answer = '';
        response.setEncoding('utf8').on('data', (chunk) => (answer += chunk));
        response.on('end', () => resolve(answer));
      });
      sent.on('error', reject).end(text);
    });

  async function call() {
    const answer = await post(JSON.stringify({ ...message, id: (id += 1) }));
    // Plain JSON, or one server-sent event.
    return JSON.parse(answer.slice(answer.indexOf('{'))).result;
  }
  return { call, close: () => agent.destroy() };
}

/** Two ways to call one side's echo tool. Each checks every answer. */
export async function callersOf(side, mode) {
  const url = new URL('/mcp', side.url);
  let last;
  function recording(target, init) {
    if (init.body)
      last = { headers: Object.fromEntries(new Headers(init.headers)), body: init.body };
    return fetch(target, init);
  }
  const client = new Client({ name: 'bench', version: '1' }, { versionNegotiation: { mode } });
  const requestInit = { headers: side.headers };
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit, fetch: recording }));
  const official = () => client.callTool({ name: side.tool, arguments: { text: TEXT } });
  await official();
  const light = replaying(url, last);

  const checked = (call) => async () => assert.equal(side.echoIn(await call()), TEXT);
  return {
    light: checked(light.call),
    official: checked(official),
    close: () => Promise.all([light.close(), client.close()]),
  };
}
