import { create } from 'zustand';
import { useOperation } from '../gateway/use-operation.ts';
import type { Filter } from './filter-dialog.tsx';

/** In the order shown. A branch has one more, for its changes. */
export const KNOWLEDGE_TABS = {
  tables: 'Tables',
  query: 'Query',
  ontology: 'Ontology',
  search: 'Search',
  sources: 'Sources',
  extraction: 'Extraction',
  versions: 'Versions',
  monitors: 'Monitors',
  dashboards: 'Dashboards',
  workflows: 'Workflows',
};
export type KnowledgeTab = keyof typeof KNOWLEDGE_TABS | 'changes';

interface Chosen {
  kb?: string;
  branch?: string;
  type?: string;
  /** Of the table that is showing. */
  filters?: Filter[];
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
  useChosen.setState({ kb, branch: undefined, type: undefined, filters: undefined, tab: 'tables' });
}

export function showTable(type: string, filters?: Filter[]): void {
  useChosen.setState({ type, filters, tab: 'tables' });
}

/** The chosen knowledgebase if it exists, and otherwise the first. */
export function currentKb(kbs: { name: string }[]): string | undefined {
  return (kbs.find(({ name }) => name === useChosen.getState().kb) ?? kbs[0])?.name;
}

export function useKb(): string | undefined {
  useChosen((state) => state.kb);
  return currentKb(useOperation('kb.list', {}).data?.kbs ?? []);
}
