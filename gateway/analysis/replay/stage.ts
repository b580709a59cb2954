import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Action, Step } from '../../contract/action.ts';
import type { InputOf, OperationName, ResultOf } from '../../contract/catalog.ts';
import type { Connection } from '../../contract/connection.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { Policy, Rule } from '../../contract/policy.ts';
import type { Agent } from '../../contract/world.ts';
import { arePreApprovalsOn } from '../../kernel/policy/find-grant.ts';
import { SAMPLE } from '../inputs/sample-input.ts';

/** An empty workspace with a real gate, and the tokens of its admin and its second approver. */
export interface Scratch {
  connection: Connection;
  admin: string;
  approver: string;
  /** A folder beside the workspace. */
  files: string;
  close(): Promise<void>;
}

const WORKING = ['preparing', 'resume_pending', 'dispatching'];
const POLL_SECONDS = 0.02;

/** The rules for people are left out, or they could stop the stage from being set. */
function forAgentsOnly(policy: Policy, intake: string): Policy {
  const rules = policy.rules
    .filter(({ who }) => who !== 'people')
    .map((rule): Rule => ({ ...rule, who: 'agents' }));
  return {
    ...policy,
    rules,
    allowListFor: policy.allowListFor === 'nobody' ? 'nobody' : 'agents',
    // A replay never reads the real folders.
    intakeFolders: policy.intakeFolders.length > 0 ? [intake] : [],
  };
}

/** Gives a scratch workspace all that sample inputs name, then the policy, then the agent. */
export async function setStage(scratch: Scratch, policy: Policy, { kb, scopes, grants }: Agent) {
  const { connection, admin, approver, files } = scratch;

  async function submit(credential: string, step: Step): Promise<Action> {
    let action = await connection.submit(credential, step);
    while (WORKING.includes(action.status)) {
      action = await connection.action(credential, action.id, POLL_SECONDS);
    }
    return action;
  }

  async function run<Name extends OperationName>(operation: Name, input: InputOf<Name>) {
    let action = await submit(admin, { operation, input });
    if (action.status === 'awaiting_approval') {
      const { id, digest } = action;
      action = await submit(approver, { operation: 'approval.approve', input: { id, digest } });
    }
    if (action.status === 'executed') return action.result as ResultOf<Name>;
    const message = `A replay could not be set up: ${operation}: ${action.error?.message}`;
    throw new SallyportError('internal', message);
  }

  const { name, document, unused } = SAMPLE;
  const [seed, intake] = [path.join(files, 'seed'), path.join(files, 'intake')];
  const importable = path.join(intake, `${unused}.csv`);
  const table = `${name},n\n${name},1\nother,2\n`;
  for (const folder of [seed, intake]) await mkdir(folder, { recursive: true });
  await writeFile(path.join(seed, `${name}.csv`), table);
  await writeFile(path.join(seed, document), `This is the ${name} document.\n`);
  await writeFile(importable, table);

  await run('kb.create', { name: kb });
  await run('source.import', { kb, path: seed });
  await run('branch.create', { kb, name });
  const description = 'A change to promote';
  await run('ontology.correct', {
    kb,
    branch: name,
    changes: [{ kind: 'describe_type', type: name, description }],
  });
  // The lock's time means nothing to an agent, and makes this a change whatever the rest says.
  const { policy: initial } = await run('policy.get', {});
  const idleLockMinutes = initial.idleLockMinutes + 1;
  await run('policy.set', { ...forAgentsOnly(policy, intake), idleLockMinutes });
  const { id: session, key } = await run('session.open', { kb, scopes });
  for (const terms of arePreApprovalsOn(policy) ? grants : []) {
    await run('preapproval.grant', { session, ...terms });
  }

  let isUntrusted: boolean | undefined;
  return {
    run,
    importable,
    asAgent: (step: Step) => submit(key, step),
    /** Decides whether whatever is read next is untrusted text. */
    async setUntrusted(untrusted: boolean): Promise<void> {
      if (untrusted === isUntrusted) return;
      const trusted = !untrusted;
      const columns = [{ column: name, freeText: true, trusted }];
      await run('source.relabel', { kb, source: `${name}.csv`, columns });
      // A document starts untrusted.
      if (trusted || isUntrusted !== undefined) {
        await run('source.relabel', { kb, source: document, trusted });
      }
      isUntrusted = untrusted;
    },
  };
}
