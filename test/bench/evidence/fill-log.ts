import { randomBytes, randomInt } from 'node:crypto';
import { signerFromSeed } from '../../../gateway/formats/crypto.node.ts';
import { approvalStatement } from '../../../gateway/formats/statements.ts';
import { newActionId } from '../../../gateway/kernel/ids.ts';
import { KB, rename } from '../../kernel/shop.ts';

/** Of each hundred events, one is an approval, four go with it, and the rest are an agent's reads. */
const READS_PER_APPROVAL = 95;
const APPROVALS_PER_SESSION = 10;

/** The drafts that the real gateway logs for a session, a read and an approved change. */
async function recordDrafts(shop) {
  const { log } = shop.kernel;
  const append = log.append;
  const drafts = [];
  log.append = (draft) => drafts.push(draft) && append(draft);
  const agent = await shop.agent(KB);
  await agent.run('ontology.query', { kb: KB, type: 'Items', limit: 1 });
  await agent.run('ontology.correct', rename('Label', 'Name'));
  log.append = append;
  const [opened, read, ...change] = drafts.filter(
    ({ session, event }) => session && event.type !== 'release',
  );
  return { opened, read, change };
}

/** An approver whose key the benchmark holds, so that each approval has a signature of its own. */
async function enrolApprover(shop) {
  const signer = signerFromSeed(randomBytes(32));
  const actor = 'usr_benchmark';
  const event = {
    type: 'user.set',
    user: actor,
    roles: ['approver'],
    disabled: false,
    publicKey: signer.publicKey,
    by: 'recovery',
  };
  await shop.kernel.ledger.commit(() =>
    shop.kernel.log.append({ event, actor: 'system:recovery' }),
  );
  return { actor, signer };
}

/** Returns a function that grows the real log to a size, with a checkpoint after each approval. */
export async function logFiller(shop) {
  const { log, ledger } = shop.kernel;
  const { workspace } = shop.kernel.identity();
  const { opened, read, change } = await recordDrafts(shop);
  const approver = await enrolApprover(shop);

  function appendRound(session) {
    const agent = `system:fde:${session}`;
    for (let n = 0; n < READS_PER_APPROVAL; n += 1) {
      const release = { ...read.event.release, bytes: randomInt(100, 16_000), rows: randomInt(21) };
      const event = { ...read.event, release };
      log.append({ ...read, event, session, actor: agent, action: newActionId(Date.now()) });
    }
    const action = newActionId(Date.now());
    for (const draft of change) {
      const copy = { ...draft, session, action };
      if (draft.event.type === 'call') copy.actor = agent;
      if (draft.event.type === 'action.approved') {
        const signed = approver.signer.sign(
          approvalStatement(workspace, action, draft.event.digest),
        );
        copy.event = {
          ...draft.event,
          basis: 'second_person',
          signature: Buffer.from(signed).toString('base64'),
        };
        copy.actor = approver.actor;
      }
      log.append(copy);
    }
  }

  return async function fillTo(size) {
    while (log.mark() < size) {
      const session = `ses_${randomBytes(10).toString('hex')}`;
      await ledger.commit(() => log.append({ ...opened, session }));
      for (let round = 0; round < APPROVALS_PER_SESSION; round += 1) {
        await ledger.commit(() => appendRound(session));
        shop.kernel.signCheckpoint();
      }
    }
  };
}
