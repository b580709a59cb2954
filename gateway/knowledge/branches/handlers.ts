import { randomUUID } from 'node:crypto';
import { SallyportError } from '../../contract/errors.ts';
import { DAY_MS, KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { agentActor, foldName } from '../../contract/names.ts';
import { counted } from '../../formats/wording.ts';
import type { Context, Outcome, Read, Write } from '../handler.ts';
import { compare } from '../ontology/compare.ts';
import { maySee } from '../ontology/edit.ts';
import { describeConflict, replay } from '../ontology/replay.ts';
import { changeMain, describeEdits, undoVersion } from '../ontology/outcome.ts';
import { assertSeesAll, head } from '../store/versions.ts';
import {
  type Branch,
  branchById,
  editsOn,
  findBranch,
  LIFETIME_MS,
  liveBranches,
  scopeOn,
  setState,
  shadowOf,
} from './branch.ts';
import { refuseIfPromoted } from './write-to-branch.ts';

function assertRoomFor(context: Context, name: string): void {
  const live = liveBranches(context);
  const twin = live.find((each) => foldName(each.name) === foldName(name));
  if (twin) {
    throw new SallyportError(
      'conflict',
      `There is already a branch "${twin.name}". Use it, or choose another name.`,
    );
  }
  if (live.length < KNOWLEDGE_LIMITS.liveBranches) return;
  throw new SallyportError(
    'conflict',
    `A knowledgebase has at most ${KNOWLEDGE_LIMITS.liveBranches} live branches. ` +
      `Promote or discard one of: ${live.map((each) => each.name).join(', ')}.`,
  );
}

function opened(
  branch: Pick<Branch, 'id' | 'name' | 'changes'>,
  verb: 'Start' | 'Bring back' | 'Discard',
) {
  const changes = counted(branch.changes, 'change');
  const [before, after] = verb === 'Discard' ? [changes, null] : [null, changes];
  const description = `${verb} branch "${branch.name}".`;
  return {
    result: { branch: branch.name },
    memo: branch.id,
    basis: () => [description, changes],
    card: () => ({ description, diff: [{ subject: `Branch ${branch.name}`, before, after }] }),
  } satisfies Outcome;
}

const create: Write<'branch.create'> = {
  run({ name }, context) {
    const { store, call } = context;
    assertRoomFor(context, name);
    const id = store.number(
      `INSERT INTO branch (name, state, author, created_ms, base, stamp)
       VALUES (?, 'live', ?, ?, ?, ?) RETURNING id`,
      name,
      call.requester,
      call.nowMs,
      head(store).version,
      randomUUID(),
    );
    return opened({ id, name, changes: 0 }, 'Start');
  },
  undo(memo, { store }) {
    const branch = branchById(store, Number(memo));
    refuseIfPromoted(branch);
    setState(store, branch, 'discarded');
    return opened(branch, 'Discard');
  },
};

const discard: Write<'branch.discard'> = {
  run(input, context) {
    const branch = findBranch(context, input.branch);
    if (context.call.view.agent && !branch.author.startsWith(agentActor(''))) {
      throw new SallyportError(
        'denied',
        'A person started this branch. Ask a person to discard it.',
      );
    }
    setState(context.store, branch, 'discarded');
    return opened(branch, 'Discard');
  },
  undo(memo, context) {
    const branch = branchById(context.store, Number(memo));
    assertRoomFor(context, branch.name);
    setState(context.store, branch, 'live');
    return opened(branch, 'Bring back');
  },
};

const promote: Write<'branch.promote'> = {
  run(input, context) {
    const { store } = context;
    const branch = findBranch(context, input.branch);
    const edits = editsOn(store, branch);
    assertSeesAll(scopeOn(context), edits);
    const rebased = replay(head(store).ontology, edits, input.onConflict === 'keep_branch');
    if (rebased.conflicts.length > 0 && !input.onConflict) {
      throw new SallyportError(
        'conflict',
        `Branch "${branch.name}" conflicts with main. ` +
          `${rebased.conflicts.map(describeConflict).join('; ')}. ` +
          'Promote it with onConflict set to keep_main or keep_branch, or discard it.',
      );
    }
    setState(store, branch, 'promoted');
    const changes = describeEdits(rebased.edits) || 'it changes nothing';
    const outcome = changeMain(
      context,
      rebased,
      `Promote branch "${branch.name}" to main: ${changes}.`,
    );
    const settled = rebased.conflicts.map((conflict) => {
      const wins = conflict.canOverride && input.onConflict === 'keep_branch';
      return `${describeConflict(conflict)}. ${wins ? "The branch's change is kept" : 'It is left out'}.`;
    });
    return {
      result: outcome.result,
      memo: [branch.id, outcome.result.version],
      basis: () => [outcome.basis(), settled],
      card() {
        const card = outcome.card();
        return { ...card, warnings: [...settled, ...(card.warnings ?? [])] };
      },
    };
  },
  undo(memo, context) {
    const [id, version] = memo as [number, number];
    context.store.run(`UPDATE branch SET state = 'undone' WHERE id = ?`, id);
    return undoVersion(version, context);
  },
};

const list: Read<'branch.list'> = (_input, context) => {
  const branches = liveBranches(context).map(({ name, author, createdMs, base, changes }) => {
    const expiresMs = createdMs + LIFETIME_MS;
    const daysLeft = Math.ceil((expiresMs - context.call.nowMs) / DAY_MS);
    const warning = `It expires within ${counted(daysLeft, 'day')}. Promote it, or its changes are lost.`;
    return {
      name,
      author,
      createdAt: new Date(createdMs).toISOString(),
      expiresAt: new Date(expiresMs).toISOString(),
      ...(daysLeft <= KNOWLEDGE_LIMITS.branchWarningDays && { warning }),
      base,
      changes,
    };
  });
  return { result: { branches } };
};

const diff: Read<'branch.diff'> = ({ branch: name, offset }, context) => {
  const { store, call } = context;
  const branch = findBranch(context, name);
  const main = scopeOn(context, undefined, { includeHidden: true });
  const shadow = scopeOn(context, name, { includeHidden: true });
  const conflicts = shadowOf(store, branch).conflicts.filter(({ summary }) =>
    maySee(main, summary),
  );
  const edits = editsOn(store, branch).filter(({ summary }) => maySee(main, summary));
  return {
    result: {
      conflicts: conflicts.map(describeConflict),
      diff: compare(main, shadow, !call.view.agent).diff.slice(offset),
      changes: edits.slice(offset).map(({ summary }) => summary.text),
    },
  };
};

export const branchHandlers = {
  'branch.create': create,
  'branch.list': list,
  'branch.diff': diff,
  'branch.promote': promote,
  'branch.discard': discard,
};
