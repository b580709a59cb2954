import type { Change } from '../../gateway/contract/knowledge/changes.ts';
import type { Option } from '../components/fields.tsx';
import { showDone } from '../components/toasts.tsx';
import { propose } from '../gateway/propose.ts';
import { type Place, showTable } from './place.ts';
import type { Ask } from './questions.ts';

/** One entry of a menu of corrections, and the form behind it. */
export interface Correction {
  label: string;
  /** Draws a line above its entry. */
  startsGroup?: boolean;
  offered?: boolean;
  /** Left out where there is nothing to ask. */
  form?: { title: string; submitLabel: string; about?: string };
  change: (ask: Ask) => Change;
}

export function named(things: { name: string }[]): Option[] {
  return things.map(({ name }) => ({ id: name, label: name }));
}

export function consequenceOn({ branch }: Place): string {
  return branch === undefined
    ? 'This changes main, so you will see a card first.'
    : `This changes only the branch ${branch}.`;
}

export async function correct(place: Place, change: Change): Promise<void> {
  const result = await propose('ontology.correct', { ...place, changes: [change] });
  if (!result) return;
  if (change.kind === 'rename_type') showTable(change.to);
  // A branch shows no card, and many corrections change nothing that is in view.
  if (place.branch !== undefined) showDone(`On ${place.branch}: ${result.applied.join('; ')}`);
}
