import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parseHmacKey, parsePublicKeys } from '../../gateway/verifier/trust.ts';
import { verifyEvidence } from '../../gateway/verifier/verify.ts';
import { KB, openShop, rename } from '../kernel/shop.ts';

export const SECRET_PASSAGE = 'The lighthouse keeper orders paraffin on Tuesdays.';

export const verify = (text, trust, options?) =>
  verifyEvidence([Buffer.from(text)], trust, options);
export const failureOf = (report) => report.checks.find(({ ok }) => !ok);

/** Adds to a workspace what an auditor would ask it for. */
export function withExports(workspace) {
  let exports = 0;
  const freshPath = () => path.join(workspace.folder, `export-${exports++}.jsonl`);
  const exported = async (operation, input) =>
    readFileSync((await workspace.run(operation, { path: freshPath(), ...input })).path, 'utf8');
  return Object.assign(workspace, {
    freshPath,
    exportLog: () => exported('audit.export', {}),
    exportBundle: (input = {}) => exported('evidence.export', input),
    exportRegister: ({ id }, input = {}) =>
      workspace.run('register.export', { session: id, ...input }),
    async trust() {
      const { publicKey, hmacKey } = await workspace.run('keys.export', { hmac: true });
      return { keys: parsePublicKeys(publicKey, 'pem'), hmacKey: parseHmacKey(hmacKey, 'key') };
    },
  });
}

/** A shop in which an agent has read, drafted, been refused, approved, rejected and pre-approved. */
export async function openBusyShop(options = {}) {
  const shop = withExports(await openShop(options));
  await shop.run('source.import', { kb: KB, path: shop.file('Handbook.txt', SECRET_PASSAGE) });
  const agent = await shop.agent(KB);
  const propose = async (...change) =>
    agent.settled(await agent.call('ontology.correct', rename(...change)));

  await agent.run('ontology.query', { kb: KB, type: 'Items' });
  await agent.run('branch.create', { kb: KB, name: 'draft' });
  await agent.call('user.list').catch(() => {});
  const approved = await shop.approver.approve(await propose('Label', 'Name'));
  const rejected = await propose('Price', 'Cost');
  await shop.call('approval.reject', { id: rejected.id, reason: 'Prices stay prices.' });
  if (options.preset !== 'strict') {
    await shop.run('preapproval.grant', {
      session: agent.id,
      commitClass: approved.commitClass,
      uses: 1,
    });
    await propose('Name', 'Title');
  }
  await agent.run('ontology.query', { kb: KB, type: 'People' });
  await agent.run('document.search', { kb: KB, query: 'paraffin' });
  await shop.run('session.close', { session: agent.id });
  return Object.assign(shop, { busy: agent, approved, rejected });
}
