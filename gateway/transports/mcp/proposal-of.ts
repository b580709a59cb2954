import type { CallToolRequestParams } from '@modelcontextprotocol/server';
import type { Proposal } from '../../contract/action.ts';
import { isJsonObject } from '../../contract/json.ts';
import { operationOf } from './tools.ts';

/** Under this key of `_meta`, a client may give `idempotencyKey`, `dryRun`, `reason` and `claims`. */
const EXTRAS = 'sallyport/proposal';

/** An agent knows operations by their tools' names, and so writes those in a plan. */
function stepOf(step: unknown): unknown {
  if (!isJsonObject(step) || typeof step.operation !== 'string') return step;
  return { ...step, operation: operationOf(step.operation) };
}

/** A stranger's call in the gate's terms. What is wrong with it stays wrong, for the gate to refuse. */
export function proposalOf({
  name,
  arguments: given = {},
  _meta,
}: CallToolRequestParams): Proposal {
  const operation = operationOf(name);
  const { steps } = given;
  const isPlan = operation === 'plan.submit' && Array.isArray(steps);
  const input = isPlan ? { ...given, steps: steps.map(stepOf) } : given;
  const extras = _meta?.[EXTRAS] ?? {};
  return {
    ...(isJsonObject(extras) ? extras : { [EXTRAS]: extras }),
    operation,
    input,
  } as Proposal;
}
