import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, writeSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { judged, type Finding } from '../../contract/acceptance.ts';
import type { Person } from '../person.ts';
import { checkLog } from './check-log.ts';
import {
  addTally,
  inScratch,
  KB,
  makeScratch,
  SCRATCH_OPTIONS,
  type Scratch,
  type SignIn,
} from './scratch.ts';

/** What the doomed gateway has answered about one change. */
interface Answer {
  mark: string;
  id: string;
  stage: 'parked' | 'done';
}

/** Each life is killed this long after it has been told to approve its third change. */
const KILL_AFTER_MS = [0, 2, 6];
const ANSWERS_BEFORE_THE_KILL = 5;

/** Runs in the doomed process. Each change keeps what it replaces, so a repeat would show. */
export async function workUntilKilled(
  { home, admin, life }: Scratch & { life: number },
  signIn: SignIn,
) {
  const { person, connection } = await signIn(home, admin, SCRATCH_OPTIONS);
  const { key } = await person.run('session.open', { kb: KB });
  const say = (answer: Answer) => writeSync(1, `${JSON.stringify(answer)}\n`);
  for (let turn = 0; ; turn += 1) {
    const mark = `${life}.${turn}`;
    const change = {
      kind: 'replace_text',
      type: 'Tally',
      property: 'Marks',
      find: '|',
      replacement: `${mark};|`,
    };
    const { id } = await connection.submit(key, {
      operation: 'ontology.correct',
      input: { kb: KB, changes: [change] },
    });
    say({ mark, id, stage: 'parked' });
    const { status, error } = await person.approve(id);
    if (status !== 'executed') throw new Error(`A change is ${status}. ${error?.message}`);
    say({ mark, id, stage: 'done' });
  }
}

async function liveAndDie(entry: string, scratch: Scratch, life: number, afterMs: number) {
  const child = spawn(process.execPath, [entry, 'crash'], {
    detached: true,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  child.stdin.write(`${JSON.stringify({ ...scratch, life })}\n`);
  const answers: Answer[] = [];
  for await (const line of createInterface(child.stdout)) {
    if (answers.push(JSON.parse(line) as Answer) !== ANSWERS_BEFORE_THE_KILL) continue;
    await sleep(afterMs);
    // The whole group, so that the knowledgebase's process dies in mid-write too.
    if (child.pid && process.platform !== 'win32') process.kill(-child.pid, 'SIGKILL');
    else child.kill('SIGKILL');
  }
  await closed;
  if (answers.length >= ANSWERS_BEFORE_THE_KILL) return answers;
  throw new Error(`The scratch gateway ended by itself, after ${life} kills.`);
}

async function faultsAfter(answers: Answer[], person: Person): Promise<string[]> {
  const statuses = new Map<string, string>();
  for (const { id } of answers) statuses.set(id, (await person.settled(id)).status);
  const { rows } = await person.run('ontology.query', { kb: KB, type: 'Tally' });
  const marks = String(rows[0]?.Marks).split(';');
  return answers.flatMap(({ mark, id, stage }) => {
    const [status, times] = [statuses.get(id), marks.filter((each) => each === mark).length];
    const isRight =
      status === 'executed'
        ? times === 1
        : times === 0 && stage === 'parked' && status === 'awaiting_approval';
    return isRight
      ? []
      : [
          `Change ${mark} was answered as ${stage}. It is now ${status}, and is in the data ${times} times.`,
        ];
  });
}

/** `entry` is a program that calls `workUntilKilled` with the line on its stdin. */
export async function crashDrill(folder: string, signIn: SignIn, entry: string): Promise<Finding> {
  const scratch = await makeScratch(folder);
  await inScratch(scratch, signIn, (person) => addTally(person, folder));
  const answers: Answer[] = [];
  for (const [life, afterMs] of KILL_AFTER_MS.entries()) {
    answers.push(...(await liveAndDie(entry, scratch, life, afterMs)));
  }
  return inScratch(scratch, signIn, async (person) => {
    const [fault] = await faultsAfter(answers, person);
    if (fault) return judged(false, fault);
    const { path: file } = await person.run('audit.export', {
      path: path.join(folder, 'log.jsonl'),
    });
    const log = await checkLog(
      createReadStream(file),
      (await person.run('keys.get', {})).fingerprint,
    );
    if (log.status !== 'passed') return log;
    const figures = {
      kills: KILL_AFTER_MS.length,
      changes: new Set(answers.map(({ id }) => id)).size,
    };
    const drill = `A scratch gateway was killed ${figures.kills} times as it approved and ran ${figures.changes} changes.`;
    return judged(
      true,
      `${drill} Each ran once or still waits for approval, and the log verifies.`,
      figures,
    );
  });
}
