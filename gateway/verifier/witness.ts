import type { Hash, TreeHead } from '../formats/merkle.ts';
import { lastWitnessed, workstationIn, type Workstation } from './auditor-book.ts';
import { failed, passed, type Check } from './checks.ts';
import type { Contents, Fork } from './report.ts';
import type { Trust } from './trust.ts';

function describeFork({ seq, at, replacedSize }: Fork): string {
  const lost =
    replacedSize === undefined
      ? 'What came after the backup is unknown'
      : `It replaced a log of ${replacedSize} events`;
  return `A backup was restored at ${at}, which forks the log at event ${seq}. ${lost}.`;
}

function checkForks(fresh: Fork[], accepted: boolean | undefined): Check[] {
  const [first] = fresh;
  if (!first) return [];
  const story = fresh.map(describeFork).join(' ');
  if (accepted) return [passed('fork', story)];
  return [failed('fork', `${story} Find out why, then accept the fork.`, first.seq)];
}

function checkExtends(known: Workstation, head: TreeHead, roots: Map<number, Hash>, fork?: Fork) {
  const live = known.checkpoints.filter(({ abandoned }) => !abandoned);
  const shared = live.filter(({ size }) => !fork || size <= fork.seq);
  const broken = shared.find(({ size, root }) => roots.get(size) !== root);
  if (broken) {
    const seen = `On ${broken.at} you witnessed ${broken.size} events with the root ${broken.root}.`;
    const found = roots.has(broken.size)
      ? `Here that root is ${roots.get(broken.size)}, so history was rewritten`
      : `This log has only ${head.size}, so it is an older export or was rolled back`;
    return failed('witness', `${seen} ${found}, and no restore is declared there.`);
  }
  const agreed = shared.at(-1)?.size ?? 0;
  const dropped =
    shared.length < live.length ? ' The restore drops events that you witnessed.' : '';
  const range = `Events ${agreed} to ${head.size - 1} are not yet witnessed.`;
  const check = passed(
    'witness',
    `Its first ${agreed} events are those you witnessed.${dropped} ${range}`,
  );
  return { ...check, agreed };
}

/** Compares a log with the auditor's book. Without a book, only declared restores can be seen. */
export function checkWitnessed(
  { workspace, forks }: Contents,
  head: TreeHead,
  roots: Map<number, Hash>,
  { book, acceptForks }: Trust,
): { checks: Check[]; witnessedUpTo: number } {
  const known = workstationIn(book, workspace);
  const same = known?.checkpoints.find(({ root }) => root === head.root);
  if (same) {
    const newer = same === lastWitnessed(known) ? '' : ' You have witnessed a newer one since.';
    const check = passed('witness', `You witnessed this very log on ${same.at}.${newer}`);
    return { checks: [check], witnessedUpTo: head.size };
  }
  const fresh = forks.filter(({ leaf }) => !known?.forks.includes(leaf));
  const forkChecks = checkForks(fresh, acceptForks);
  if (!known?.checkpoints.length) return { checks: forkChecks, witnessedUpTo: 0 };
  const { agreed = 0, ...check }: Check & { agreed?: number } = checkExtends(
    known,
    head,
    roots,
    fresh[0],
  );
  return { checks: [check, ...forkChecks], witnessedUpTo: agreed };
}
