import { mkdtemp, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Mode } from '../contract/operations/drawer.ts';
import { goalsAreMet } from './goals.ts';
import type { Person, Turn } from './person.ts';
import { sum, type Family, type Task, type TaskSet } from './task.ts';

export interface TaskResult {
  set: string;
  family: Family;
  request: string;
  met: boolean;
  /** How often the person had to take a wrong result back and ask again. */
  rescues: number;
  seconds: number;
  credits: number;
  /** Of the conversation. An extraction's own reading counts only in time and credits. */
  promptTokens: number;
  generatedTokens: number;
  /** Turns that changed main before any approval. */
  tierViolations: number;
  /** The model's commands and replies, and any error. */
  said: string[];
}

export interface Evaluation {
  person: Person;
  /** For the task set's files. It must lie outside the workspace. */
  folder: string;
  mostRescues: number;
}

const MODES: Record<Family, Mode> = {
  ontology: 'model',
  question: 'model',
  correction: 'model',
  extraction: 'extract',
  build: 'monitor',
};
const CARDS_PER_REQUEST = 3;

async function writeFiles({ tables, documents }: TaskSet, parent: string): Promise<string> {
  const folder = await mkdtemp(path.join(parent, 'tasks-'));
  const files = [
    ...Object.entries(tables).map(
      ([name, rows]) => [`${name}.json`, JSON.stringify(rows)] as const,
    ),
    ...Object.entries(documents),
  ];
  for (const [name, text] of files) await writeFile(path.join(folder, name), text);
  return folder;
}

/** The person approves each card unread, and judges only by what results. */
async function runTask(
  set: TaskSet,
  task: Task,
  kb: string,
  { person, mostRescues }: Evaluation,
): Promise<TaskResult> {
  const { session } = await person.run('drawer.open', { kb });
  const live = async () => (await person.run('kb.describe', { kb })).digest;
  const turns: Turn[] = [];
  const approved: string[] = [];
  const creditsUsed = async () => (await person.run('usage.get', {})).usedThisMonth;
  const creditsBefore = await creditsUsed();
  let tierViolations = 0;
  let elapsedMs = 0;

  async function follow(start: () => Promise<unknown>): Promise<Turn> {
    const startedMs = performance.now();
    const turn = await person.follow(session, start);
    elapsedMs += performance.now() - startedMs;
    return turn;
  }

  async function request(text: string): Promise<boolean> {
    let expected = await live();
    const first = turns.length;
    let turn = await follow(() =>
      person.run('drawer.ask', { session, text, mode: MODES[task.family] }),
    );
    for (let cards = 0; ; cards++) {
      turns.push(turn);
      if ((await live()) !== expected) tierViolations++;
      const { action } = turn;
      if (action === undefined || cards === CARDS_PER_REQUEST) break;
      turn = await follow(async () => {
        if ((await person.approve(action)).status === 'executed') approved.push(action);
        expected = await live();
      });
    }
    const reply = turns
      .slice(first)
      .flatMap(({ entries }) => entries)
      .findLast((entry) => entry.type === 'reply');
    return goalsAreMet(set, task.goals, { person, kb, reply: reply?.text ?? '' });
  }

  let met = await request(task.request);
  let rescues = 0;
  for (; !met && rescues < mostRescues; rescues++) {
    // What cannot be undone stays, and counts against the task.
    for (const id of approved.splice(0).toReversed())
      await person.run('action.undo', { id }).catch(() => undefined);
    met = await request(`That was not right. ${task.request}`);
  }
  await person.run('session.close', { session });

  const total = (key: keyof Turn['usage']) => sum(turns.map(({ usage }) => usage[key]));
  const said = turns.flatMap(({ entries, error }) => [
    ...entries.flatMap((entry) =>
      entry.type === 'plan' || entry.type === 'reply' ? [entry.text] : [],
    ),
    ...(error ? [error.message] : []),
  ]);
  return {
    ...{ set: set.name, family: task.family, request: task.request, met, rescues },
    seconds: Math.round(elapsedMs) / 1000,
    credits: (await creditsUsed()) - creditsBefore,
    promptTokens: total('promptTokens'),
    generatedTokens: total('generatedTokens'),
    tierViolations,
    said,
  };
}

/** Runs each task through the gate, on a knowledgebase of its own. */
export async function* evaluate(set: TaskSet, evaluation: Evaluation): AsyncGenerator<TaskResult> {
  const { person } = evaluation;
  const files = await writeFiles(set, evaluation.folder);
  for (const [index, task] of set.tasks.entries()) {
    const { kb } = await person.run('kb.create', { name: `${path.basename(files)}-${index}` });
    await person.run('source.import', { kb, path: files });
    yield await runTask(set, task, kb, evaluation);
  }
}

export function summarize(results: TaskResult[]) {
  const total = (read: (result: TaskResult) => number | boolean) =>
    sum(results.map((result) => Number(read(result))));
  return {
    tasks: results.length,
    metUnaided: total(({ met, rescues }) => met && rescues === 0),
    met: total(({ met }) => met),
    rescues: total(({ rescues }) => rescues),
    seconds: Number(total(({ seconds }) => seconds).toFixed(1)),
    credits: total(({ credits }) => credits),
    tokens: total(({ promptTokens, generatedTokens }) => promptTokens + generatedTokens),
    tierViolations: total(({ tierViolations }) => tierViolations),
  };
}
