import { z } from 'zod';
import { step } from '../action.ts';
import { cell, jsonObject } from '../json.ts';
import { GATE_LIMITS, SAVED_LIMITS } from '../limits.ts';
import { note, plainName } from '../names.ts';
import { draft, plan, read } from '../operation.ts';
import { knowledgeRead, knowledgeWrite } from './access.ts';
import { kb } from './ontology.ts';
import {
  problem,
  savedFacts,
  savedListInput,
  savedReference,
  savedResult,
  savedShape,
} from './saved.ts';

const parameter = z.strictObject({
  name: plainName,
  type: z.enum(['text', 'number', 'boolean', 'date', 'path']),
  description: note.optional(),
  default: cell.optional(),
});
export type Parameter = z.infer<typeof parameter>;

const procedure = z.strictObject({
  parameters: z.array(parameter).max(SAVED_LIMITS.parameters).optional(),
  steps: z
    .array(step)
    .min(1)
    .max(GATE_LIMITS.planSteps)
    .describe('Writes, without "kb". Any value may be {"$parameter": "name"}'),
});
export type Procedure = z.infer<typeof procedure>;

export const workflow = z.strictObject({ ...savedShape, ...procedure.shape });
export type Workflow = z.infer<typeof workflow>;

const authoring = {
  ...knowledgeWrite,
  scope: 'workflow_author',
  commitClass: 'workflow_draft',
  reversible: true,
} as const;

export const workflowOperations = {
  'workflow.save': draft({
    summary: 'Make or replace a workflow: a saved plan with parameters. Nothing in it runs.',
    ...authoring,
    input: z.strictObject({ kb, ...workflow.shape }),
    result: savedResult,
  }),
  'workflow.delete': draft({
    summary: 'Delete a workflow.',
    ...authoring,
    input: savedReference,
    result: savedResult,
  }),
  'workflow.list': read({
    summary: 'The workflows, with their parameters and steps.',
    ...knowledgeRead,
    input: savedListInput,
    result: z.strictObject({ workflows: z.array(workflow.extend({ ...savedFacts, problem })) }),
  }),
  'workflow.run': plan({
    summary: 'Run a workflow as one plan. Each of its steps passes the gate.',
    ...knowledgeWrite,
    scope: 'workflow_runner',
    input: savedReference.extend({
      arguments: z.record(plainName, cell).optional().describe('A value for each parameter'),
    }),
    result: z.strictObject({ results: z.array(jsonObject) }),
  }),
};
