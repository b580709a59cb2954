import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { locksIn, readLocks } from '../../gateway/app/read-locks.ts';
import { catalog } from '../../gateway/contract/catalog.ts';
import { LOCKED_OPERATIONS } from '../../gateway/contract/locks.ts';
import { verifiedLog } from '../support/verified-log.ts';
import { openTestWorkspace } from '../support/workspace.ts';

const KB = 'shop';
const ME = process.getuid();
const SOURCE = '/etc/sallyport/locks.json';

function lockFile(text) {
  const top = fs.mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
  onTestFinished(() => fs.rmSync(top, { recursive: true }));
  const file = path.join(top, 'sallyport/locks.json');
  fs.mkdirSync(path.dirname(file), { mode: 0o755 });
  fs.writeFileSync(file, text, { mode: 0o644 });
  return file;
}

async function workspaceWith(options = {}) {
  const workspace = await openTestWorkspace({ locks: {}, ...options });
  onTestFinished(() => workspace.close());
  return workspace;
}

const refusal = (work) => work.then(() => 'It ran.').catch(({ message }) => message);

describe('the lock file', () => {
  test('gives each lock with its source, and there are none without it', () => {
    const file = lockFile('{"lockedOff": ["agent", "listener"]}');
    expect(locksIn(file, ME)).toEqual({ agent: file, listener: file });
    fs.rmSync(file);
    expect(locksIn(file, ME)).toEqual({});
    fs.rmdirSync(path.dirname(file));
    expect(locksIn(file, ME)).toEqual({});
  });

  test.each([
    '',
    '{}',
    '{"lockedOff": ["agents"]}',
    '{"lockedOff": [], "lockedOn": ["agent"]}',
    '{"lockedOff": ["agent"], "lockedOff": []}',
    `{"lockedOff": []}${' '.repeat(70_000)}`,
  ])('that is not understood stops start-up (%#)', (text) => {
    expect(() => locksIn(lockFile(text), ME)).toThrow(/cannot be relied on/);
  });

  const DOUBTS = {
    'others may write to': (file) => fs.chmodSync(file, 0o664),
    'others may take away': (file) => fs.chmodSync(path.dirname(file), 0o777),
    'others may have taken away': (file) => {
      fs.rmSync(file);
      fs.chmodSync(path.dirname(file), 0o1777);
    },
    'is a link to nothing': (file) => {
      fs.rmSync(file);
      fs.symlinkSync('gone.json', file);
    },
  };
  test.each(Object.keys(DOUBTS))('that %s stops start-up', (doubt) => {
    const file = lockFile('{"lockedOff": ["agent"]}');
    DOUBTS[doubt](file);
    expect(() => locksIn(file, ME)).toThrow(/cannot be relied on/);
  });

  test("that is a user's own stops start-up", () => {
    const file = lockFile('{"lockedOff": []}');
    if (ME === 0) fs.chownSync(file, 65_534, 65_534);
    expect(() => locksIn(file, 0)).toThrow(/is not root's/);
  });

  test('is joined by the variable, which can only add a lock', () => {
    const machine = readLocks({});
    expect(readLocks({ SALLYPORT_ALLOW_SELF_APPROVAL: 'true' })).toEqual(machine);
    expect(readLocks({ SALLYPORT_ALLOW_SELF_APPROVAL: 'false' })).toHaveProperty('selfApproval');
  });
});

describe('a lock', () => {
  test('names only operations that exist', () => {
    expect([...LOCKED_OPERATIONS.keys()].filter((name) => !catalog.has(name))).toEqual([]);
  });

  test.each([
    ['agent', 'agent.enable', {}],
    ['listener', 'listener.enable', { port: 18_123 }],
    ['outsideAgents', 'session.open', { kb: KB }],
    ['extensions', 'connector.inspect', { connector: 'notes' }],
  ])('on %s refuses %s to an admin', async (lock, operation, input) => {
    const workspace = await workspaceWith({ locks: { [lock]: SOURCE } });
    expect(await refusal(workspace.run(operation, input))).toContain(
      `locked off on this machine by`,
    );
    expect((await workspace.run('workspace.status')).locks).toEqual({ [lock]: SOURCE });
  });

  test('holds against what was switched on, handed out or parked before it', async () => {
    const workspace = await workspaceWith();
    await workspace.run('kb.create', { name: KB });
    const agent = await workspace.agent(KB);
    await agent.run('ontology.get', { kb: KB });
    const card = await workspace.settled(await workspace.call('agent.enable'));
    await workspace.run('agent.enable');

    await workspace.restart({ locks: { agent: SOURCE, outsideAgents: SOURCE } });
    expect((await workspace.run('workspace.status')).agentEnabled).toBe(false);
    expect(await refusal(workspace.run('drawer.open', { kb: KB }))).toContain('locked off');
    expect(await refusal(agent.run('ontology.get', { kb: KB }))).toContain('locked off');
    const outcome = await workspace.approve(card).then(
      ({ error }) => error,
      (error) => error,
    );
    expect(outcome.message).toContain('locked off');
    await workspace.run('agent.disable');
    await verifiedLog(workspace);
  });

  test('on self-approval outranks the policy, and no card turns that back on', async () => {
    const workspace = await workspaceWith({ secondApprover: true });
    await workspace.restart({ locks: { selfApproval: SOURCE } });
    const card = await workspace.settled(await workspace.call('agent.enable'));
    await expect(workspace.approve(card)).rejects.toThrow(SOURCE);
    expect((await workspace.approver.approve(card)).status).toBe('executed');

    await workspace.run('policy.set', { selfApproval: false });
    expect(await refusal(workspace.run('policy.set', { preset: 'solo' }))).toContain('locked off');
  });

  test('that is lifted shows in the log, and the verifier points it out', async () => {
    const workspace = await workspaceWith({ locks: { listener: SOURCE } });
    await workspace.restart();
    await workspace.restart({ locks: {} });
    const logged = workspace.events().filter(({ type }) => type === 'locks.set');
    expect(logged.map(({ locked }) => locked)).toEqual([['listener'], []]);
    expect((await verifiedLog(workspace)).notes.join()).toContain('without its lock on listener');
  });
});
