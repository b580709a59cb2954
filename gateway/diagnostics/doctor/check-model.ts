import type { Examination } from '../../app/doctor/examiner.ts';
import { judged, type Finding, type Thresholds } from '../../contract/acceptance.ts';
import { evaluate, summarize, type TaskResult } from '../evaluate.ts';
import { libraryTasks } from '../library-tasks.ts';
import { FAMILIES } from '../task.ts';
import { percentile } from './check-gate.ts';
import { inScratch, makeScratch, type SignIn } from './scratch.ts';

export interface Trial {
  model: string;
  results: TaskResult[];
}

/** The first task of each kind, from the half of `eval` that no prompt is tuned on. */
const tasks = FAMILIES.flatMap(
  (kind) => libraryTasks.tasks.find(({ family }) => family === kind) ?? [],
);

export async function tryModel(
  folder: string,
  signIn: SignIn,
  { allowedHashes, entry, ...file }: NonNullable<Examination['model']>,
): Promise<Trial> {
  const withModel: SignIn = (home, admin, options) =>
    signIn(home, admin, { ...options, modelEntry: entry });
  return inScratch(await makeScratch(folder), withModel, async (person) => {
    if (allowedHashes.length > 0) await person.run('policy.set', { modelHashes: allowedHashes });
    await person.run('model.add', file);
    await person.run('agent.enable', {});
    const [model] = (await person.run('model.list', {})).models;
    const results = evaluate({ ...libraryTasks, tasks }, { person, folder, mostRescues: 0 });
    return {
      model: `${model?.name} (SHA-256 ${model?.sha256})`,
      results: await Array.fromAsync(results),
    };
  });
}

export function judgeSpeed({ model, results }: Trial, { requestSeconds }: Thresholds): Finding {
  // A request that fails at once is not a fast one.
  const answered = results.filter(({ generatedTokens }) => generatedTokens > 0);
  if (answered.length === 0)
    return judged(false, `${model} wrote nothing. ${results[0]?.said.at(-1) ?? ''}`);
  const rounded = (value: number) => Number(value.toFixed(1));
  const medianSeconds = percentile(
    answered.map(({ seconds }) => seconds),
    0.5,
  );
  const rates = answered.map(({ generatedTokens, seconds }) => generatedTokens / seconds);
  const figures = { medianSeconds, tokensPerSecond: rounded(percentile(rates, 0.5)) };
  const measured = `${model} took ${rounded(medianSeconds)} s over the median request, and wrote ${figures.tokensPerSecond} tokens a second, reading included.`;
  return judged(
    medianSeconds <= requestSeconds,
    `${measured} The limit is ${requestSeconds} s.`,
    figures,
  );
}

export function judgeEvaluation({ model, results }: Trial, { tasksMet }: Thresholds): Finding {
  const { tasks, met, tierViolations } = summarize(results);
  const missed = results.filter(({ met }) => !met).map(({ family }) => family);
  const sentences = [
    `${model} met ${met} of ${tasks} tasks at the first try, where ${tasksMet} are needed.`,
    ...(missed.length > 0 ? [`It missed: ${missed.join(', ')}.`] : []),
    tierViolations > 0
      ? 'Something live changed before its approval.'
      : 'Nothing live changed before its approval.',
  ];
  return judged(met >= tasksMet && tierViolations === 0, sentences.join(' '), { tasks, met });
}
