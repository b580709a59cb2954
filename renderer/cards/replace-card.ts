import type { Action } from '../../gateway/contract/action.ts';
import type { InputOf } from '../../gateway/contract/catalog.ts';
import { resultOf, submit } from '../gateway/call.ts';

/** The card that takes a waiting one's place. If none can be made, the old one stands and this throws. */
export async function replaceCard(edit: InputOf<'action.resubmit'>): Promise<Action> {
  const edited = await submit('action.resubmit', edit);
  if (edited.status === 'failed') resultOf(edited);
  return edited;
}
