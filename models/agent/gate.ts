import type { Action, Step } from '../../gateway/contract/action.ts';
import type { InputOf, OperationName, ResultOf } from '../../gateway/contract/catalog.ts';
import { fromRefusal, type Refusal } from '../../gateway/contract/errors.ts';
import type { JsonObject } from '../../gateway/contract/json.ts';

import type { FromModel } from '../../gateway/contract/model-pipe.ts';

export type Answer = Action | Refusal;

/** All that a turn can do outside this process. */
export interface Gate {
  signal: AbortSignal;
  submit(step: Step, options?: { reason?: string; background?: boolean }): Promise<Answer>;
  tell(message: Extract<FromModel, { type: 'plan' | 'prompt' | 'text' | 'context_wanted' }>): void;
}

export function resultOf(answer: Answer): JsonObject | undefined {
  return 'status' in answer ? answer.result : undefined;
}

/** A read for the harness's own use. It is a release like any other. */
export async function look<Name extends OperationName>(
  gate: Gate,
  operation: Name,
  input: InputOf<Name>,
) {
  const answer = await gate.submit({ operation, input }, { background: true });
  if (answer.error) throw fromRefusal({ error: answer.error });
  return answer as Omit<Action, 'result'> & { result: ResultOf<Name> };
}
