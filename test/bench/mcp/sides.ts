import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PACKAGES, review } from '../../connectors/workshop.ts';
import { freePort } from '../../support/free-port.ts';

const ECHO = path.join(import.meta.dirname, 'echo-server.ts');

/** Reviews the echo tool into the workspace, and gives the side that `url` will serve. */
export async function addEcho(workspace) {
  await workspace.run('kb.create', { name: 'Shop' });
  const launch = { command: ['node', ECHO], readable: [import.meta.dirname, PACKAGES] };
  await workspace.run('connector.add', { connector: 'echo', ...launch });
  await review(workspace, 'echo', 'echo', { tier: 1 });
  const { key } = await workspace.agent('Shop');
  return {
    tool: 'tool_echo_echo',
    headers: { authorization: `Bearer ${key}` },
    echoIn: ({ structuredContent }) => structuredContent.result?.content[0],
  };
}

export async function startProxy(settings) {
  const port = await freePort();
  const options = ['--host', '127.0.0.1', '--port', port, '--server', 'stream', ...settings];
  const args = [path.join(PACKAGES, '.bin/mcp-proxy'), ...options, '--', process.execPath, ECHO];
  const child = spawn(process.execPath, args, { stdio: 'ignore' });
  const exited = once(child, 'exit');
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/ping`).catch(() => false))) {
    assert.equal(child.exitCode, null, 'mcp-proxy did not start');
    await sleep(100);
  }
  return {
    url,
    pid: child.pid,
    tool: 'echo',
    echoIn: ({ content }) => content[0].text,
    stop: () => child.kill() && exited,
  };
}
