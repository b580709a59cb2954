import { proposal as proposalSchema } from '../../contract/action.ts';
import { parseInput, SallyportError } from '../../contract/errors.ts';
import { GATE_LIMITS } from '../../contract/limits.ts';
import { compiled } from './compiled.ts';

export type ScreenedProposal = ReturnType<typeof screenProposal>;

function invalid(problem: string): SallyportError {
  return new SallyportError('invalid_input', `The call is not valid. ${problem}`);
}

function textBytes(text: string): number {
  if (!text.isWellFormed()) throw invalid('It holds half of a surrogate pair.');
  return Buffer.byteLength(text);
}

/** IPC and the model's pipe carry more than JSON can, and no transport may be laxer than HTTP. */
function checkIsJson(root: unknown): void {
  let budget: number = GATE_LIMITS.bodyBytes;

  function visit(value: unknown, depth: number): void {
    budget -= typeof value === 'string' ? textBytes(value) + 2 : 1;
    if (budget < 0) {
      throw new SallyportError('too_large', `A call may hold ${GATE_LIMITS.bodyBytes} bytes.`);
    }
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return;
    if (Number.isFinite(value)) return;
    if (depth >= GATE_LIMITS.nestingDepth) {
      throw invalid(`It is nested more than ${GATE_LIMITS.nestingDepth} deep.`);
    }
    if (Array.isArray(value)) {
      for (const item of value) visit(item, depth + 1);
      return;
    }
    if (typeof value !== 'object' || Object.prototype.toString.call(value) !== '[object Object]') {
      throw invalid('It holds a value that JSON does not have.');
    }
    for (const [key, item] of Object.entries(value)) {
      if (key === '__proto__') throw invalid('It has a key named __proto__.');
      if (item === undefined) continue;
      budget -= textBytes(key);
      visit(item, depth + 1);
    }
  }

  visit(root, 0);
}

/** The first look at what a stranger sent. */
export function screenProposal(raw: unknown) {
  checkIsJson(raw);
  return parseInput(compiled(proposalSchema), raw, 'The call');
}
