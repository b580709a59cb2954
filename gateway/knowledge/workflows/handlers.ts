import type { workflowOperations } from '../../contract/knowledge/workflows.ts';
import { factsOf, findVisible, listVisible, savedScope, working } from '../definitions/parts.ts';
import { writesOf } from '../definitions/writes.ts';
import type { Handlers } from '../handler.ts';
import { workflowKind } from './kind.ts';
import { stepsOf } from './steps.ts';

const writes = writesOf(workflowKind);
const { undo } = writes;

export const workflowHandlers: Handlers<typeof workflowOperations> = {
  'workflow.save': {
    run: ({ kb, name, description, ...procedure }, context) =>
      writes.save(context, { name, description, specs: [procedure] }),
    undo,
  },
  'workflow.delete': { run: ({ name }, context) => writes.remove(context, name), undo },
  'workflow.list'(input, context) {
    const listed = listVisible(savedScope(context, input.branch), workflowKind, input);
    const workflows = listed.map(({ saved, first: { spec, problem } }) => ({
      ...factsOf(saved),
      ...spec,
      ...(problem && { problem }),
    }));
    return { result: { workflows } };
  },
  'workflow.run'({ kb, name, arguments: given = {} }, context) {
    const { saved, first } = findVisible(savedScope(context), workflowKind, name);
    return { result: { steps: stepsOf(working(saved, first), kb, given) } };
  },
};
