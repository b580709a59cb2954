import type { Step } from '../../gateway/contract/action.ts';
import type { JsonObject } from '../../gateway/contract/json.ts';
import type { CardFile, ImportInput } from '../../gateway/contract/knowledge/sources.ts';

export type FileChoices = Omit<ImportInput, 'kb' | 'path' | 'files' | 'columns'>;
type Picked = Pick<CardFile, 'from' | 'file'>;

/** Those made for the file, over those made for its whole import. */
export function choicesOf(input: ImportInput, wanted: string): FileChoices {
  const { kb, path, files, columns, ...common } = input;
  const { file, skip, ...own } = files?.find(({ file }) => file === wanted) ?? { file: wanted };
  return { ...common, ...own };
}

export function withChoices(
  { files = [], ...input }: ImportInput,
  file: string,
  choices: FileChoices & { skip?: boolean },
): ImportInput {
  const others = files.filter((other) => other.file !== file);
  return { ...input, files: [...others, { ...choices, file }] };
}

function stepsOf(call: Step): Step[] {
  return call.operation === 'plan.submit' ? (call.input.steps as Step[]) : [call];
}

function imports({ operation, input }: Step, { from }: Picked): boolean {
  return operation === 'source.import' && input.path === from;
}

function inputOf(call: Step, steps: Step[]): JsonObject {
  return call.operation === 'plan.submit' ? { steps } : (steps[0]?.input ?? {});
}

/** The import that brought a card's file, if the call spells it out. A workflow's does not. */
export function importOf(call: Step, file: Picked): ImportInput | undefined {
  return stepsOf(call).find((step) => imports(step, file))?.input as ImportInput | undefined;
}

/** The input to resubmit a card with, once the import of one of its files is changed. */
export function editedCall(call: Step, file: Picked, change: (input: ImportInput) => ImportInput) {
  const steps = stepsOf(call).map((step) =>
    imports(step, file) ? { ...step, input: change(step.input as ImportInput) } : step,
  );
  return inputOf(call, steps);
}

/** An import must keep a file, so one that would have none goes as a whole. */
export function callWithout(call: Step, file: Picked, all: Picked[]): JsonObject {
  if (all.filter(({ from }) => from === file.from).length > 1) {
    return editedCall(call, file, (input) => withChoices(input, file.file, { skip: true }));
  }
  return inputOf(
    call,
    stepsOf(call).filter((step) => !imports(step, file)),
  );
}
