import { create } from 'zustand';
import { useOperation } from '../gateway/use-operation.ts';

export type KnowledgeTab = 'tables' | 'sources' | 'changes';

interface Chosen {
  kb?: string;
  branch?: string;
  type?: string;
  tab: KnowledgeTab;
}

/** The knowledgebase and branch that every knowledge operation starts with. No branch is main. */
export interface Place {
  kb: string;
  branch?: string;
}

const LAST_KB = 'knowledgebase';

export const useChosen = create<Chosen>(() => ({
  kb: localStorage.getItem(LAST_KB) ?? undefined,
  tab: 'tables',
}));

export function chooseKb(kb: string): void {
  localStorage.setItem(LAST_KB, kb);
  useChosen.setState({ kb, branch: undefined, type: undefined, tab: 'tables' });
}

/** The chosen knowledgebase if it exists, and otherwise the first. */
export function currentKb(kbs: { name: string }[]): string | undefined {
  return (kbs.find(({ name }) => name === useChosen.getState().kb) ?? kbs[0])?.name;
}

export function useKb(): string | undefined {
  useChosen((state) => state.kb);
  return currentKb(useOperation('kb.list', {}).data?.kbs ?? []);
}
