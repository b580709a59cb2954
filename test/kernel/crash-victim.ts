// Works a gateway until it is killed, and prints each answer once it has it.
import { writeSync } from 'node:fs';
import { openGateway } from '../../gateway/app/gateway.ts';
import { ADMIN } from '../support/workspace.ts';
import { KB } from './shop.ts';

const [home, key, life] = process.argv.slice(2);
const say = (message) => writeSync(1, `${JSON.stringify(message)}\n`);
const gateway = openGateway(home, { env: {} });
const { token } = await gateway.login(ADMIN);
say({ signedIn: true });

async function submit(credential, operation, input, tag) {
  const { id, status, digest } = await gateway.submit(credential, {
    operation,
    input,
    reason: tag,
  });
  say({ id, status, operation });
  return { id, digest };
}

// The replacement holds what it replaces, so a second application would show in the value.
function append(tag, branch) {
  const change = {
    kind: 'replace_text',
    type: 'Tally',
    property: 'Marks',
    find: '|',
    replacement: `${tag};|`,
  };
  return { kb: KB, branch, changes: [change] };
}

async function work(worker) {
  for (let turn = 0; ; turn += 1) {
    const tag = `${life}.${worker}.${turn}`;
    await submit(key, 'ontology.query', { kb: KB, type: 'Items', limit: 1 });
    if (worker === 0)
      await submit(
        token,
        'approval.approve',
        await submit(key, 'ontology.correct', append(tag), tag),
      );
    else
      await submit(
        key,
        'ontology.correct',
        {
          kb: KB,
          branch: 'b',
          changes: [{ kind: 'describe_type', type: 'Items', description: tag }],
        },
        tag,
      );
  }
}

await Promise.all([work(0), work(1)]);
