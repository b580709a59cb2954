import { createPublicKey, verify as verifySignature } from 'node:crypto';
import { cpSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { restoreWorkspace } from '../../gateway/app/workspace.ts';
import {
  emptyBook,
  parseBook,
  recordInBook,
  witnessKeyOf,
} from '../../gateway/verifier/auditor-book.ts';
import { verdictOf } from '../../gateway/verifier/report-words.ts';
import { failureOf, verify, withExports } from '../evidence/busy-shop.ts';
import { ADMIN, openTestWorkspace } from '../support/workspace.ts';

async function openWorkstation() {
  const workspace = withExports(await openTestWorkspace());
  onTestFinished(() => workspace.close());
  return workspace;
}

/** One visit: the auditor verifies a fresh export, cosigns it, and saves the book. */
async function visit(workspace, book, more = {}) {
  const log = await workspace.exportLog();
  const report = await verify(log, { ...(await workspace.trust()), book, ...more });
  const saved = JSON.stringify(recordInBook(book, report, Date.now(), 'Harbour'));
  return { log, report, book: parseBook(saved, 'book') };
}

async function copyWhileClosed(workspace, from, to) {
  await workspace.gateway.close();
  rmSync(to, { recursive: true, force: true });
  cpSync(from, to, { recursive: true });
  await workspace.open();
}

async function restore(workspace, backup) {
  await workspace.gateway.close();
  await restoreWorkspace(workspace.home, backup, ADMIN, workspace.options);
  await workspace.open();
}

const backUp = async (workspace) =>
  (await workspace.run('workspace.backup', { path: workspace.freshPath() })).path;

test('the book alone verifies the next export, and names what is not yet witnessed', async () => {
  const [first, second] = [await openWorkstation(), await openWorkstation()];
  const early = await visit(first, emptyBook());
  const { book } = await visit(second, early.book);
  await first.run('agent.enable');

  const report = await verify(await first.exportLog(), { book });
  expect(report).toMatchObject({
    verified: true,
    unwitnessed: { from: early.report.size, to: report.size },
  });
  expect((await verify(await second.exportBundle(), { book })).verified).toBe(true);
  const later = await visit(first, book);
  const again = await verify(early.log, { book: later.book });
  expect(again.verified).toBe(true);
  expect(again.unwitnessed).toBeUndefined();
  expect(again.checks.at(-1).detail).toContain('a newer one since');
});

test('the cosignature is in the C2SP form, by the key that the book gives out', async () => {
  const { book, report } = await visit(await openWorkstation(), emptyBook());
  const [body, signatures] = book.workstations[0].checkpoints[0].note.split('\n\n');
  const [own, cosignature] = signatures.trimEnd().split('\n');
  expect(`${body}\n\n${own}\n`).toBe(report.checkpoint);

  const [, name, keyId, key] = /^([^+]+)\+([^+]+)\+(.+)$/.exec(witnessKeyOf(book));
  const bytes = Buffer.from(cosignature.slice(`— ${name} `.length), 'base64');
  const x = Buffer.from(key, 'base64').subarray(1).toString('base64url');
  const publicKey = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' });
  const message = Buffer.from(`cosignature/v1\ntime ${bytes.readBigUInt64BE(4)}\n${body}\n`);
  expect(bytes.subarray(0, 4).toString('hex')).toBe(keyId);
  expect(verifySignature(null, message, publicKey, bytes.subarray(12))).toBe(true);
});

test('a copy put back in secret is caught, though the real key signs it', async () => {
  const workspace = await openWorkstation();
  const copy = path.join(workspace.folder, 'copy');
  await copyWhileClosed(workspace, workspace.home, copy);
  await workspace.run('agent.enable');
  const { book } = await visit(workspace, emptyBook());
  await copyWhileClosed(workspace, copy, workspace.home);

  const rolledBack = await workspace.exportLog();
  expect((await verify(rolledBack, await workspace.trust())).verified).toBe(true);
  expect(failureOf(await verify(rolledBack, { book })).detail).toContain('rolled back');

  await workspace.run('agent.enable');
  await workspace.run('agent.disable');
  expect(failureOf(await verify(await workspace.exportLog(), { book })).detail).toContain(
    'rewritten',
  );

  // A restore that is declared further on does not excuse what was rewritten before it.
  await restore(workspace, await backUp(workspace));
  const report = await verify(await workspace.exportLog(), { book, acceptForks: true });
  expect(failureOf(report).name).toBe('witness');
  expect(() => recordInBook(book, report, 0)).toThrow(/verified/);
});

test('a declared restore is a fork, to accept once', async () => {
  const workspace = await openWorkstation();
  const backup = await backUp(workspace);
  await workspace.run('agent.enable');
  const before = await visit(workspace, emptyBook());
  await restore(workspace, backup);

  const forked = await workspace.exportLog();
  const fork = workspace.events().find(({ type }) => type === 'epoch.opened');
  for (const trust of [{ book: before.book }, await workspace.trust()]) {
    expect(failureOf(await verify(forked, trust))).toMatchObject({ name: 'fork', event: fork.seq });
  }
  const { book, report } = await visit(workspace, before.book, { acceptForks: true });
  expect(report.checks.find(({ name }) => name === 'witness').detail).toContain(
    'drops events that you witnessed',
  );
  expect((await verify(await workspace.exportLog(), { book })).verified).toBe(true);
  expect((await verify(before.log, { book })).verified).toBe(true);
});

test('a key that the book knows cannot come back under another workspace', async () => {
  const workspace = await openWorkstation();
  const { book, log } = await visit(workspace, emptyBook());
  book.workstations[0].workspace = 'wsp_as_it_was_known';
  const report = await verify(log, { ...(await workspace.trust()), book });
  expect(failureOf(report).detail).toContain('names another workspace');
});

test('a retired key is good up to its retirement, and no further', async () => {
  const workspace = await openWorkstation();
  await workspace.run('kb.create', { name: 'kb' });
  const agent = await workspace.agent('kb');
  const old = await workspace.trust();
  const oldRegister = JSON.stringify(await workspace.exportRegister(agent));
  const stolen = path.join(workspace.folder, 'stolen');
  await copyWhileClosed(workspace, workspace.home, stolen);
  const oldLog = await workspace.exportLog();
  await workspace.run('keys.rotate');
  const { keys } = await workspace.trust();
  const { book } = await visit(workspace, emptyBook(), { keys: old.keys });
  const newRegister = JSON.stringify(await workspace.exportRegister(agent));

  expect(keys[0].fingerprint).not.toBe(workspace.fingerprint);
  for (const trust of [{ keys: old.keys }, { keys }, { book }, { hmacKey: old.hmacKey }]) {
    expect((await verify(oldRegister, trust)).verified).toBe(true);
    expect((await verify(newRegister, trust)).verified).toBe(true);
  }

  const keyDetail = async (register) => (await verify(register, { keys })).checks.at(-1).detail;
  expect(await keyDetail(oldRegister)).toContain(`retired at event ${keys[1].retiredAt}`);
  expect(await keyDetail(newRegister)).not.toContain('retired at');

  await copyWhileClosed(workspace, stolen, workspace.home);
  await workspace.run('keys.rotate');
  const otherSuccessor = JSON.stringify(await workspace.exportRegister(agent));
  await copyWhileClosed(workspace, stolen, workspace.home);
  await workspace.run('agent.disable');
  const backdated = JSON.stringify(await workspace.exportRegister(agent));
  expect((await verify(backdated, old)).size).toBeLessThan(keys[1].retiredAt);
  for (const trust of [{ keys }, { book }, { book, keys: old.keys }]) {
    expect(failureOf(await verify(backdated, trust)).detail).toContain('no such export');
  }
  const byRegister = recordInBook(emptyBook(), await verify(newRegister, old), 0);
  expect(verdictOf(await verify(backdated, { book: byRegister }))).toContain('age is not proved');
  expect(verdictOf(await verify(oldRegister, { book }))).not.toContain('not proved');

  await copyWhileClosed(workspace, stolen, workspace.home);
  const backdatedLog = await workspace.exportLog();
  expect(failureOf(await verify(backdatedLog, { keys })).detail).toContain('no such export');
  expect((await verify(oldLog, { keys })).verified).toBe(true);

  await workspace.run('agent.enable');
  await workspace.run('agent.enable');
  const pastRetirement = JSON.stringify(await workspace.exportRegister(agent));
  for (const forged of [otherSuccessor, pastRetirement]) {
    for (const trust of [{ keys }, { book, keys: old.keys }]) {
      expect(failureOf(await verify(forged, trust)).detail).toContain('was retired at event');
    }
  }
});
