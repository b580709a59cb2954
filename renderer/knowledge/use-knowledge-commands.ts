import { Database, Table2 } from 'lucide-react';
import type { MenuEntry } from '../components/menu.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { goTo } from '../shell/navigation.ts';
import { chooseKb, showTable, useChosen, useKb } from './place.ts';

/** The palette's ways into the data. */
export function useKnowledgeCommands(): MenuEntry[] {
  const kb = useKb();
  const branch = useChosen((state) => state.branch);
  const kbs = useOperation('kb.list', {}).data?.kbs ?? [];
  const types =
    useOperation('ontology.get', kb === undefined ? undefined : { kb, branch }).data?.types ?? [];
  const tables = types.map(({ name }) => ({
    label: `Open the table ${name}`,
    icon: Table2,
    onAction() {
      showTable(name);
      goTo('knowledge');
    },
  }));
  const others = kbs
    .filter(({ name }) => name !== kb)
    .map(({ name }) => ({
      label: `Open the knowledgebase ${name}`,
      icon: Database,
      onAction() {
        chooseKb(name);
        goTo('knowledge');
      },
    }));
  return [...tables, ...others];
}
