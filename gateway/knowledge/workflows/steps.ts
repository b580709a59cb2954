import { z } from 'zod';
import type { Step } from '../../contract/action.ts';
import { parseInput, SallyportError } from '../../contract/errors.ts';
import type { Cell } from '../../contract/json.ts';
import type { Parameter, Procedure } from '../../contract/knowledge/workflows.ts';
import { filePath } from '../../contract/names.ts';
import type { Operation } from '../../contract/operation.ts';
import { knowledgeOperations } from '../../contract/operations/knowledge.ts';
import { fillParameters, mayBeStep } from '../../formats/workflow-parameters.ts';
import { unknownName } from '../ontology/scope.ts';

const TYPES: Record<Parameter['type'], { schema: z.ZodType<Cell>; example: Cell }> = {
  text: { schema: z.string(), example: 'text' },
  number: { schema: z.number(), example: 1 },
  boolean: { schema: z.boolean(), example: true },
  date: { schema: z.iso.date(), example: '2000-01-01' },
  path: { schema: filePath, example: 'path' },
};

const OPERATIONS = new Map<string, Operation>(Object.entries(knowledgeOperations));

function invalid(message: string): SallyportError {
  return new SallyportError('invalid_input', message);
}

function typed({ name, type }: Parameter, value: Cell): Cell {
  return parseInput(TYPES[type].schema, value, `The value of "${name}"`);
}

function fill(
  { parameters = [], steps }: Procedure,
  kb: string,
  values: Map<string, Cell>,
): Step[] {
  function valueOf(name: string): Cell {
    const value = values.get(name);
    if (value === undefined) throw unknownName('parameter', name, parameters);
    return value;
  }
  return steps.map(({ operation, input }) => ({
    operation,
    input: { ...fillParameters(input, valueOf), kb },
  }));
}

/** The steps of one run, for the gate to decide. */
export function stepsOf(procedure: Procedure, kb: string, given: Record<string, Cell>): Step[] {
  const { parameters = [] } = procedure;
  const values = new Map(Object.entries(given));
  for (const name of values.keys()) {
    if (!parameters.some((each) => each.name === name))
      throw unknownName('parameter', name, parameters);
  }
  for (const parameter of parameters) {
    const value = values.has(parameter.name) ? values.get(parameter.name) : parameter.default;
    if (value === undefined) throw invalid(`Give a value for "${parameter.name}" in "arguments".`);
    values.set(parameter.name, typed(parameter, value));
  }
  return fill(procedure, kb, values);
}

/** Tries the steps against their schemas, with each parameter's default or an example. */
export function checkSteps(procedure: Procedure): void {
  const { parameters = [], steps } = procedure;
  const values = new Map(
    parameters.map((each) => [each.name, typed(each, each.default ?? TYPES[each.type].example)]),
  );
  if (values.size < parameters.length) throw invalid('Two parameters have the same name.');
  if (steps.some(({ input }) => 'kb' in input)) {
    throw invalid('A workflow runs on its own knowledgebase. Leave "kb" out of its steps.');
  }
  for (const [index, { operation, input }] of fill(procedure, 'kb', values).entries()) {
    const entry = OPERATIONS.get(operation);
    if (!entry || !mayBeStep(entry)) {
      throw invalid(
        `Step ${index + 1} is ${operation}. A workflow holds writes to sources, the ontology, ` +
          'branches, monitors and dashboards, and none that is for people only.',
      );
    }
    parseInput(entry.input, input, `Step ${index + 1} (${operation})`);
  }
}
