import { create } from 'zustand';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { useHolds } from '../gateway/use-holds.ts';
import type { Place } from '../knowledge/place.ts';

export interface Heading {
  name: string;
  description?: string;
}

export interface Editing<Draft> {
  draft: Draft;
  isNew: boolean;
}

interface Bench {
  chosen?: string;
  editing?: Editing<unknown>;
}

/** Kept outside the page, so that a look at another tab loses nothing that was typed. */
const useBenches = create<Record<string, Bench>>(() => ({}));

export function chooseSaved(noun: string, kb: string, chosen: string): void {
  useBenches.setState((all) => ({
    [`${noun} ${kb}`]: { ...all[`${noun} ${kb}`], chosen },
  }));
}

/** What is chosen, and what is being edited, among one knowledgebase's definitions of one kind. */
export function useWorkbench<Draft extends Heading>(noun: string, { kb, branch }: Place) {
  const key = `${noun} ${kb}`;
  const bench = useBenches((all) => all[key]);
  // Definitions belong to main. A branch only shows what they would do there.
  const mayEdit = useHolds(OPERATORS) && branch === undefined;
  const set = (change: Bench) =>
    useBenches.setState((all) => ({ [key]: { ...all[key], ...change } }));
  const editing = mayEdit ? (bench?.editing as Editing<Draft> | undefined) : undefined;
  return {
    noun,
    mayEdit,
    editing,
    chosen: bench?.chosen,
    choose: (chosen: string) => set({ chosen }),
    begin: (draft: Draft, isNew = false) => set({ editing: { draft, isNew } }),
    change: (change: Partial<Draft>) =>
      editing && set({ editing: { ...editing, draft: { ...editing.draft, ...change } } }),
    end: (chosen = bench?.chosen) => set({ editing: undefined, chosen }),
  };
}

export type Workbench<Draft extends Heading> = ReturnType<typeof useWorkbench<Draft>>;
