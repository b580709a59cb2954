import { CircleDot, Database, GitBranch, type LucideIcon, PanelTop, Table2 } from 'lucide-react';
import type { MenuEntry } from '../components/menu.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { optionsOf } from '../query-builder/options-of.ts';
import { goTo } from '../shell/navigation.ts';
import { chooseKb, KNOWLEDGE_TABS, showTable, useChosen, useKb } from './place.ts';

function entry(label: string, icon: LucideIcon, choose: () => void): MenuEntry {
  function onAction() {
    choose();
    goTo('knowledge');
  }
  return { label, icon, onAction };
}

/** The palette's ways into the data. */
export function useKnowledgeCommands(): MenuEntry[] {
  const kb = useKb();
  const branch = useChosen((state) => state.branch);
  const kbs = useOperation('kb.list', {}).data?.kbs ?? [];
  const types =
    useOperation('ontology.get', kb === undefined ? undefined : { kb, branch }).data?.types ?? [];
  const branches =
    useOperation('branch.list', kb === undefined ? undefined : { kb }).data?.branches ?? [];
  if (kb === undefined) return [];
  const set = useChosen.setState;
  return [
    ...types.map(({ name }) => entry(`Open the table ${name}`, Table2, () => showTable(name))),
    ...optionsOf(KNOWLEDGE_TABS).map(({ id, label }) =>
      entry(`Go to ${label}`, PanelTop, () => set({ tab: id })),
    ),
    ...(branch === undefined
      ? []
      : [entry('Switch to main (live)', CircleDot, () => set({ branch: undefined }))]),
    ...branches
      .filter(({ name }) => name !== branch)
      .map(({ name }) =>
        entry(`Switch to the branch ${name}`, GitBranch, () => set({ branch: name })),
      ),
    ...kbs
      .filter(({ name }) => name !== kb)
      .map(({ name }) => entry(`Open the knowledgebase ${name}`, Database, () => chooseKb(name))),
  ];
}
