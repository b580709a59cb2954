import { request } from '../gateway/bridge.ts';
import { openCard } from '../gateway/propose.ts';

export async function showCard(id: string): Promise<void> {
  await openCard(await request('action', { id }));
}
