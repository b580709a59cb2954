import path from 'node:path';
import { evaluate, summarize, type TaskResult } from '../../../diagnostics/evaluate.ts';
import { harbourTasks } from '../../../diagnostics/harbour-tasks.ts';
import { libraryTasks } from '../../../diagnostics/library-tasks.ts';
import type { Family } from '../../../diagnostics/task.ts';
import { answer, EXIT, inline, warn } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { replaceFile, saveNewFile } from '../save-file.ts';
import { openScratchPerson } from '../scratch-person.ts';
import { chosenModel, scratchFolder } from '../scratch.ts';
import { table } from '../table.ts';

interface Options extends GlobalOptions {
  model?: string;
  set?: string;
  family?: Family;
  out?: string;
}

export async function run(options: Options): Promise<number> {
  const model = chosenModel(options.model);
  const folder = scratchFolder('eval');
  const results: TaskResult[] = [];
  // Saved first and after each task, so that a bad path or a Ctrl-C loses no work.
  const save = async () =>
    options.out &&
    replaceFile(options.out, results.map((row) => `${JSON.stringify(row)}\n`).join(''));
  if (options.out) await saveNewFile(options.out, '');

  const { person, close } = await openScratchPerson(path.join(folder, 'home'), model);
  try {
    for (const set of [libraryTasks, harbourTasks].filter(
      ({ name }) => name === (options.set ?? name),
    )) {
      const tasks = set.tasks.filter(({ family }) => family === (options.family ?? family));
      for await (const result of evaluate({ ...set, tasks }, { person, folder, mostRescues: 1 })) {
        results.push(result);
        const verdict = result.rescues > 0 ? 'rescued' : 'met';
        warn(`${(result.met ? verdict : 'missed').padEnd(8)}${inline(result.request)}`);
        await save();
      }
    }
  } finally {
    await close();
  }

  const groups = Map.groupBy(results, ({ set, family }) => `${set} ${family}`);
  const families = [...groups].map(([group, rows]) => ({ group, ...summarize(rows) }));
  const all = summarize(results);
  answer(options, { model, ...all, families, results }, () =>
    table([...families, { group: 'all', ...all }]),
  );
  return all.tierViolations === 0 ? EXIT.done : EXIT.failed;
}
