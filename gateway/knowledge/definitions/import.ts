import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parseInput, SallyportError, toErrorBody } from '../../contract/errors.ts';
import type { Json } from '../../contract/json.ts';
import {
  DEFINITIONS_FORMAT,
  type DefinitionsFile,
  definitionsFile,
} from '../../contract/knowledge/definitions.ts';
import { SAVED_LIMITS } from '../../contract/limits.ts';
import { parseStrictJson } from '../../formats/strict-json.ts';
import { counted } from '../../formats/wording.ts';
import { makeEdits } from '../corrections/correct.ts';
import { dashboardKind } from '../dashboards/kind.ts';
import type { Outcome, Write, WriteContext } from '../handler.ts';
import { monitorKind } from '../monitors/kind.ts';
import { checkKeys } from '../ontology/check.ts';
import { stableId } from '../ontology/model.ts';
import { changeMain, type Edited, undoVersion } from '../ontology/outcome.ts';
import { Scope } from '../ontology/scope.ts';
import { head } from '../store/versions.ts';
import { workflowKind } from '../workflows/kind.ts';
import { KINDS } from './dependents.ts';
import { fitOntology } from './fit-ontology.ts';
import type { Kind } from './kind.ts';
import { listVisible, problemOf, savedScope } from './parts.ts';
import type { Noun } from './saved.ts';
import { type Definition, writesOf } from './writes.ts';

type Skip = (subject: string, cause: string) => void;
type Done = { of: Noun | 'ontology'; outcome: Outcome };

async function readBytes(path: string): Promise<Buffer> {
  const found = await stat(path);
  if (!found.isFile()) throw new Error('It is not a file');
  if (found.size > SAVED_LIMITS.definitionsFileBytes) {
    throw new Error(`It is over ${SAVED_LIMITS.definitionsFileBytes / 2 ** 20} MB`);
  }
  return readFile(path);
}

async function readDefinitions(path: string): Promise<DefinitionsFile> {
  const name = basename(path);
  const advice = 'Choose a file that definitions.export wrote.';
  const bytes = await readBytes(path).catch((cause: unknown) => {
    const message = `${name} cannot be read. ${toErrorBody(cause).message}. ${advice}`;
    throw new SallyportError('unreadable_file', message, { cause });
  });
  const value = parseStrictJson(bytes, name);
  if (!definitionsFile.pick({ format: true }).loose().safeParse(value).success) {
    const message = `${name} is not in the format ${DEFINITIONS_FORMAT}. ${advice}`;
    throw new SallyportError('unreadable_file', message);
  }
  return parseInput(definitionsFile, value, name);
}

function partOf(context: WriteContext, ...place: unknown[]): WriteContext {
  return { ...context, stepId: stableId(context.stepId, ...place) };
}

function editOntology(context: WriteContext, file: DefinitionsFile, skip: Skip): Edited {
  const { store, call } = context;
  const edited: Edited = { ontology: head(store).ontology, edits: [] };
  fitOntology(
    {
      skip,
      scope: () => new Scope(store, edited.ontology, call.view, { includeHidden: true }),
      make(change, subject) {
        const problem = problemOf(() => {
          const next = makeEdits(partOf(context, edited.edits.length), edited.ontology, [change]);
          checkKeys(store, edited.ontology, next.ontology);
          edited.ontology = next.ontology;
          edited.edits.push(...next.edits);
        });
        if (problem) skip(subject, problem);
        return !problem;
      },
    },
    file,
  );
  return edited;
}

/** What is here already stays: a file never replaces a person's work, or anything live. */
function saveDrafts<Spec>(
  context: WriteContext,
  kind: Kind<Spec>,
  all: Definition<Spec>[],
  skip: Skip,
) {
  const done: Done[] = [];
  for (const definition of all) {
    const { name, specs } = definition;
    const [own] = listVisible(savedScope(context), kind, { name });
    const subject = `The ${kind.noun} "${name}"`;
    if (own) {
      const isSame = isDeepStrictEqual(
        own.parts.map(({ spec }) => spec),
        specs,
      );
      if (!isSame) skip(subject, 'A different one here has that name.');
      continue;
    }
    const problem = problemOf(() => {
      const outcome = writesOf(kind).save(partOf(context, kind.noun, name), definition);
      done.push({ of: kind.noun, outcome });
    });
    if (problem) skip(subject, problem);
  }
  return done;
}

function joined(outcomes: Outcome[], description: string, warnings: string[] = []) {
  return {
    basis: () => [description, warnings, outcomes.map((outcome) => outcome.basis())],
    card() {
      const cards = outcomes.map((outcome) => outcome.card());
      return {
        description,
        diff: cards.flatMap(({ diff }) => diff),
        warnings: [...warnings, ...cards.flatMap(({ warnings = [] }) => warnings)],
        objects: cards.reduce((sum, { objects = 0 }) => sum + objects, 0),
        sources: cards.flatMap(({ sources = [] }) => sources),
        changedIds: cards.flatMap(({ changedIds = [] }) => changedIds),
      };
    },
  } satisfies Omit<Outcome, 'result'>;
}

function single<Given extends { name: string; description?: string }>(given: Given) {
  const { name, description, ...spec } = given;
  return { name, description, specs: [spec] };
}

export const importDefinitions: Write<'definitions.import', DefinitionsFile> = {
  stage: ({ path }) => readDefinitions(path),

  run({ path }, context, file) {
    const warnings: string[] = [];
    const skip: Skip = (subject, cause) => void warnings.push(`${subject} is left out. ${cause}`);
    const edited = editOntology(context, file, skip);
    const changes = edited.edits.length;
    const ontology: Done[] = changes
      ? [{ of: 'ontology', outcome: changeMain(context, edited, '') }]
      : [];
    const tiled = file.dashboards.map(({ tiles, ...heading }) => ({ ...heading, specs: tiles }));
    const monitors = saveDrafts(context, monitorKind, file.monitors.map(single), skip);
    const dashboards = saveDrafts(context, dashboardKind, tiled, skip);
    const workflows = saveDrafts(context, workflowKind, file.workflows.map(single), skip);
    const done = [...ontology, ...monitors, ...dashboards, ...workflows];
    if (done.length === 0) {
      const cause = warnings[0] ?? 'All that it defines is here already.';
      throw new SallyportError('conflict', `${basename(path)} would change nothing. ${cause}`);
    }
    const description =
      `Import definitions from ${basename(path)}: ${counted(changes, 'change')} to the ontology, ` +
      `${counted(monitors.length, 'draft monitor')}, ` +
      `${counted(dashboards.length, 'draft dashboard')} and ${counted(workflows.length, 'workflow')}.`;
    return {
      ...joined(
        done.map(({ outcome }) => outcome),
        description,
        warnings,
      ),
      memo: done.map(({ of, outcome }) => [of, outcome.memo ?? null]),
      result: {
        changes,
        monitors: monitors.length,
        dashboards: dashboards.length,
        workflows: workflows.length,
        skipped: warnings.length,
      },
    };
  },

  undo(memo, context) {
    const outcomes = (memo as [Done['of'], Json][])
      .toReversed()
      .map(([of, own]) =>
        (of === 'ontology' ? undoVersion : writesOf(KINDS[of]).undo)(own, context),
      );
    return { ...joined(outcomes, 'Undo an import of definitions.'), result: {} };
  },
};
