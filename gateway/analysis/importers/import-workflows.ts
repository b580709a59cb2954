import path from 'node:path';
import type { World } from '../../contract/world.ts';
import { wroteFact } from '../world/facts.ts';
import { entryOf } from '../world/read-world.ts';
import { invalidAt, parseAt, parseYamlFile, type TextFile } from '../world/yaml-file.ts';
import { addGitHubResource, addResource, emptyWorld, type GitHubResource } from './imported.ts';
import type { Target } from './known-steps.ts';
import { doubtKeys, readJob, type Doubt } from './read-job.ts';
import { workflowFile, type WorkflowFile } from './workflow-file.ts';

/** The write that raises each event. A scheduled run is an agent's doing if it pushed the code. */
const EVENTS: [RegExp, GitHubResource][] = [
  [/^(push|create|delete|schedule|merge_group)$/, 'contents'],
  [/^pull_request(_target|_review|_review_comment)?$/, 'pull_requests'],
  [/^(issues|issue_comment|label|milestone)$/, 'issues'],
  [/^release$/, 'releases'],
  [/^deployment(_status)?$/, 'deployments'],
  [/^registry_package$/, 'packages'],
  [/^(status|check_run|check_suite)$/, 'statuses'],
];

interface Workflow {
  /** Its file's name, which is how GitHub tells workflows apart. */
  file: string;
  content: WorkflowFile;
  doubt: Doubt;
}

interface Importing {
  world: World;
  system: string;
  workflows: Workflow[];
}

const startedFact = (system: string, file: string) => `started:${system}/${file}`;
const ranFact = (system: string, file: string, job: string) => `ran:${system}/${file}/${job}`;

function addTriggers({ world, system, workflows }: Importing, { file, content, doubt }: Workflow) {
  const adds = [startedFact(system, file)];
  const after = (event: string, fact: string) =>
    (world.actions[`${system}/${file} starts on ${event}`] = {
      requires: [fact],
      adds,
      effects: [],
    });

  for (const [event, { inputs, workflows: names = [] }] of Object.entries(content.on)) {
    const resource = EVENTS.find(([pattern]) => pattern.test(event))?.[1];
    if (resource) {
      after(event, wroteFact(addGitHubResource(world, system, resource)));
    } else if (event === 'workflow_dispatch' || event === 'repository_dispatch') {
      // What the caller types into a dispatch goes to GitHub.
      const carriesText = !!inputs || event === 'repository_dispatch';
      const kind = event === 'workflow_dispatch' ? 'dispatch' : event;
      const effects = [carriesText ? 'writes_outside' : 'writes_draft'] as const;
      world.operations[`${system}.${kind}.${file}`] = { system, effects: [...effects], adds };
    } else if (event === 'workflow_run') {
      if (names.length === 0) doubt(['on', event], 'which workflows start it');
      for (const name of names) {
        const earlier = workflows.filter((other) => other.content.name === name);
        if (earlier.length === 0)
          doubt(['on', event], `the workflow "${name}", which was not given`);
        for (const other of earlier)
          after(`the end of ${other.file}`, startedFact(system, other.file));
      }
    } else if (event !== 'workflow_call') {
      doubt(['on', event], `the event "${event}"`);
    }
  }
}

function addTarget({ world, system }: Importing, target: Target): string {
  const isBeyond = target === 'registry' || target === 'infrastructure' || target === 'network';
  if (!isBeyond) return addGitHubResource(world, system, target);
  return addResource(world, 'internet', target, { draft: target === 'network' || undefined });
}

function addJobs(importing: Importing, { file, content, doubt: doubtFile }: Workflow): void {
  const { world, system, workflows } = importing;
  for (const [id, job] of Object.entries(content.jobs ?? {})) {
    const doubt: Doubt = (at, what) => doubtFile(['jobs', id, ...at], what);
    const { writes, secrets, readsStrangersText } = readJob(job, content, doubt);
    const reads = [...secrets].map((name) =>
      addResource(world, system, `secret.${name}`, { restricted: true }),
    );
    if (readsStrangersText) reads.push(addGitHubResource(world, system, 'event_text'));

    for (const need of job.needs) {
      if (!entryOf(content.jobs ?? {}, need))
        doubt(['needs'], `the job ${need}, which is not here`);
    }
    const adds = [ranFact(system, file, id)];
    const callee = workflows.find((other) => job.uses === `./.github/workflows/${other.file}`);
    if (callee) adds.push(startedFact(system, callee.file));
    else if (job.uses) doubt(['uses'], `the workflow ${job.uses}, which was not given`);
    world.actions[`${system}/${file}: ${id}`] = {
      requires: [
        startedFact(system, file),
        ...job.needs.map((need) => ranFact(system, file, need)),
      ],
      adds,
      reads,
      writes: [...writes].map((target) => addTarget(importing, target)),
    };
  }
}

/** One repository's workflows: each dispatch becomes an operation, and each job an action. */
export function importWorkflows(files: readonly TextFile[], system: string): World {
  const world = emptyWorld();
  const unknown = new Set<string>();
  const workflows: Workflow[] = [];
  world.systems[system] = { outside: true };
  for (const given of files) {
    const file = path.basename(given.name);
    if (workflows.some((other) => other.file === file)) {
      throw invalidAt(
        given.name,
        `two workflows are named ${file}. Import one repository at a time.`,
      );
    }
    const yaml = parseYamlFile(given);
    const doubt: Doubt = (at, what) => void unknown.add(`${yaml.placeOf(at)}: ${what}`);
    workflows.push({ file, content: parseAt(workflowFile, yaml), doubt });
  }
  const importing = { world, system, workflows };
  for (const workflow of workflows) {
    doubtKeys(workflow.content, 'workflow', workflow.doubt);
    addTriggers(importing, workflow);
    addJobs(importing, workflow);
  }
  return { ...world, unknown: [...unknown] };
}
