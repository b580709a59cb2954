import type { Turn } from '../../gateway/contract/model-pipe.ts';
import type { Answer } from './gate.ts';

const UNKNOWN = 'It is not known whether the change was made';

/**
 * Where a write or a failure is concerned, a reply opens with what the ledger says, whatever the
 * model thinks. `answers` are those of this turn, in order.
 */
export function statusOpening({ cause, waiting }: Turn, answers: Answer[]): string {
  if (waiting > 0) return 'A card is still waiting for approval, and its change has not been made.';
  const told = answers.findLast(
    (answer) =>
      ('tier' in answer && answer.tier > 1) || (answer.error && answer === answers.at(-1)),
  );
  if (told) {
    if ('status' in told && told.status === 'manual_review_required') return UNKNOWN;
    if (!('status' in told) || told.status !== 'executed') return 'That did not work';
    return told.tier === 2 ? 'It is saved as a draft' : 'The change has been made';
  }
  if ('message' in cause) return '';
  const { status } = cause.decision;
  if (status === 'executed') return answers.length > 0 ? '' : 'The card was approved';
  return status === 'manual_review_required' ? UNKNOWN : 'Nothing was changed';
}
