import { DEFINITIONS_FORMAT, type DefinitionsFile } from '../../contract/knowledge/definitions.ts';
import { counted } from '../../formats/wording.ts';
import { dashboardKind } from '../dashboards/kind.ts';
import type { Read } from '../handler.ts';
import { monitorKind } from '../monitors/kind.ts';
import { linkShapes } from '../ontology/reads.ts';
import { workflowKind } from '../workflows/kind.ts';
import { writeNewFile } from '../writing/write-new-file.ts';
import type { Kind } from './kind.ts';
import { countFixes, defineType } from './ontology-definition.ts';
import { headingOf, listVisible, savedScope } from './parts.ts';

export const exportDefinitions: Read<'definitions.export'> = async ({ path }, context) => {
  const scope = savedScope(context);
  const types = scope.types();
  const leftOut = types
    .filter(countFixes)
    .map(
      (type) => `${counted(countFixes(type), 'fix or merge', 'fixes and merges')} on ${type.name}`,
    );

  function sound<Spec>(kind: Kind<Spec>) {
    return listVisible(scope, kind).filter(({ saved, parts }) => {
      const problem = parts.find((part) => part.problem)?.problem;
      if (problem) leftOut.push(`The ${kind.noun} "${saved.name}". ${problem}`);
      return !problem;
    });
  }

  function whole<Spec extends object>(kind: Kind<Spec>) {
    return sound(kind).map(({ saved, first }) => ({ ...headingOf(saved), ...first.spec }));
  }

  const file: DefinitionsFile = {
    format: DEFINITIONS_FORMAT,
    types: types.map((type) => defineType(scope, type)),
    links: linkShapes(scope, types),
    monitors: whole(monitorKind),
    dashboards: sound(dashboardKind).map(({ saved, parts }) => ({
      ...headingOf(saved),
      tiles: parts.map(({ spec }) => spec),
    })),
    workflows: whole(workflowKind),
  };
  await writeNewFile(path, [`${JSON.stringify(file, null, 2)}\n`]);
  return {
    result: {
      path,
      types: types.length,
      monitors: file.monitors.length,
      dashboards: file.dashboards.length,
      workflows: file.workflows.length,
      leftOut,
    },
  };
};
