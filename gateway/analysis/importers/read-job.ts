import { isJsonObject } from '../../contract/json.ts';
import { knownAction, knownCommand, type Known, type Target } from './known-steps.ts';
import { runnerLabels } from './runner-labels.ts';
import { shellCommands } from './shell-commands.ts';
import {
  UNDERSTOOD_KEYS,
  type WorkflowFile,
  type WorkflowJob,
  type WorkflowStep,
} from './workflow-file.ts';

export type Doubt = (path: PropertyKey[], what: string) => void;

interface JobFindings {
  writes: Set<Target>;
  /** `*` stands for every secret. */
  secrets: Set<string>;
  readsStrangersText: boolean;
}

/** What a step inherits from its job and its workflow. */
interface Setting {
  shell: string;
  envs: unknown[];
}

/** Stops at the next opening too, so that a file full of openings is still read in one pass. */
const EXPRESSION = /\$\{\{(?:(?!\$\{\{)[^])*?\}\}/g;
const SECRET = /(?<![\w.-])secrets\b(?:\.([\w-]+)|\['([\w-]+)'\])?/gi;
const STRANGERS_TEXT =
  /\bgithub\.(head_ref|event\.[\w.*[\]]{1,200}\.(title|body|message|ref|label|page_name))\b|\btoJSON\( ?github(\.event[\w.]{0,200})? ?\)/i;
const CALLERS_TEXT = /(?<![\w.-])(github\.event\.)?(inputs|client_payload)(\.[\w-]+|(?![\w-]))/i;
const VARIABLE = /(?<![\w.-])env\.([\w-]+)/gi;
const HOSTED_RUNNER = /^(ubuntu|windows|macos)-/i;

function expressionsIn(value: unknown): string[] {
  if (typeof value === 'string') return value.match(EXPRESSION) ?? [];
  if (typeof value !== 'object' || value === null) return [];
  return Object.values(value).flatMap(expressionsIn);
}

/** What is pasted into a script, directly or by way of a variable from one of `envs`. */
function pastedInto(script: string, envs: unknown[]): string[] {
  const direct = expressionsIn(script);
  const named = new Set(
    [...direct.join().matchAll(VARIABLE)].map(([, name]) => name?.toLowerCase()),
  );
  const values = envs
    .flatMap((env) => (isJsonObject(env) && named.size > 0 ? Object.entries(env) : []))
    .filter(([name]) => named.has(name.toLowerCase()));
  return [...direct, ...expressionsIn(values)];
}

export function doubtKeys(given: object, level: keyof typeof UNDERSTOOD_KEYS, doubt: Doubt): void {
  for (const key of Object.keys(given)) {
    if (UNDERSTOOD_KEYS[level].includes(key)) continue;
    const isEnvironment = level === 'job' && key === 'environment';
    doubt(
      [key],
      isEnvironment ? 'whether its environment asks for a reviewer' : `the key "${key}"`,
    );
  }
}

function readStep(
  step: WorkflowStep,
  { shell, envs }: Setting,
  writes: Set<Target>,
  doubt: Doubt,
): void {
  function take(key: string, known: Known | undefined, what: string): void {
    for (const target of known?.writes ?? []) writes.add(target);
    if (!known || known.runsMore) doubt([key], known ? `what else ${what} does` : what);
  }

  doubtKeys(step, 'step', doubt);
  if (step.uses !== undefined) take('uses', knownAction(step.uses), `the action ${step.uses}`);
  if (step.run === undefined) return;
  const pasted = pastedInto(step.run, [...envs, step.env])
    .flatMap((expression) =>
      [CALLERS_TEXT, STRANGERS_TEXT].map((kind) => kind.exec(expression)?.[0]),
    )
    .find(Boolean);
  if (pasted) {
    writes.add('network');
    doubt(['run'], `${pasted} is pasted into a script, so whoever sets it can run any command`);
  }
  if (!/^(bash|sh)\b/.test(shell)) return doubt(['run'], `a script for ${shell}`);

  const { commands, problems } = shellCommands(step.run.replace(EXPRESSION, '${EXPRESSION}'));
  for (const problem of problems) doubt(['run'], `its script: ${problem}`);
  for (const words of commands) {
    const named = words.slice(0, /^[a-z][\w:-]*$/.test(words[1] ?? '') ? 2 : 1).join(' ');
    take('run', knownCommand(words), `the command "${named.slice(0, 80)}"`);
  }
}

/** Every step is taken to run, whatever its `if` says. */
export function readJob(job: WorkflowJob, workflow: WorkflowFile, doubt: Doubt): JobFindings {
  doubtKeys(job, 'job', doubt);
  const writes = new Set<Target>();
  const labels = runnerLabels(job);
  if (!labels.every((label) => HOSTED_RUNNER.test(label)))
    doubt(['runs-on'], 'what it changes on a runner of your own');
  const native = new Set(labels.map((label) => (/windows/i.test(label) ? 'pwsh' : 'bash')));
  const usual = job.defaults?.run?.shell ?? workflow.defaults?.run?.shell;
  const envs = [workflow.env, job.env];
  for (const [at, step] of job.steps.entries()) {
    const chosen = step.shell ?? usual;
    for (const shell of chosen === undefined && native.size > 0 ? native : [chosen ?? 'bash']) {
      readStep(step, { shell, envs }, writes, (path, what) => doubt(['steps', at, ...path], what));
    }
  }

  const expressions = expressionsIn([job, workflow.env]);
  const secrets = expressions
    .flatMap((expression) => [...expression.matchAll(SECRET)])
    .map(([, dotted, indexed]) => (dotted ?? indexed ?? '*').toUpperCase());
  if (job.secrets === 'inherit') secrets.push('*');
  if (expressions.some((expression) => /\bgithub\.token\b/.test(expression))) {
    secrets.push('GITHUB_TOKEN');
  }
  const readsStrangersText = expressions.some((expression) => STRANGERS_TEXT.test(expression));
  return { writes, secrets: new Set(secrets), readsStrangersText };
}
