import './knowledge.css';
import { ChevronDown, Database, Download, FilePlus, FolderPlus, Plus } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Button as AriaButton } from 'react-aria-components';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { Button } from '../components/button.tsx';
import { Menu } from '../components/menu.tsx';
import { NameDialog } from '../components/name-dialog.tsx';
import { Screen } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { Tabs } from '../components/tabs.tsx';
import { showFailure } from '../components/toasts.tsx';
import { Dashboards } from '../dashboards/dashboards.tsx';
import { sharingEntries } from '../definitions/sharing.ts';
import { Extraction } from '../extraction/extraction.tsx';
import { call } from '../gateway/call.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { MonitorsLabel, Monitors } from '../monitors/monitors.tsx';
import { QueryTab } from '../query/query-tab.tsx';
import { optionsOf } from '../query-builder/options-of.ts';
import { Workflows } from '../workflows/workflows.tsx';
import { BranchBar, BranchSwitcher } from './branch-bar.tsx';
import { BranchChanges } from './branch-changes.tsx';
import { FixConflicts } from './fix-conflicts.tsx';
import { pickAndImport } from './import-paths.ts';
import { NoData } from './no-data.tsx';
import { Ontology } from './ontology.tsx';
import { chooseKb, KNOWLEDGE_TABS, type KnowledgeTab, useChosen, useKb } from './place.ts';
import { Search } from './search.tsx';
import { Sources } from './sources.tsx';
import { Tables } from './tables.tsx';
import { Versions } from './versions.tsx';

const IMPORTS = [
  {
    label: 'Files…',
    icon: FilePlus,
    onAction: () => void pickAndImport('files').catch(showFailure),
  },
  {
    label: 'A folder…',
    icon: FolderPlus,
    onAction: () => void pickAndImport('folder').catch(showFailure),
  },
];

function KbSwitcher({ kb, names }: { kb: string; names: string[] }) {
  const [creating, setCreating] = useState(false);
  const entries = names.map((name) => ({
    label: name,
    icon: Database,
    onAction: () => chooseKb(name),
  }));
  if (useHolds(OPERATORS)) {
    entries.push({ label: 'New knowledgebase…', icon: Plus, onAction: () => setCreating(true) });
  }
  return (
    <>
      <Menu entries={entries}>
        <AriaButton className="kb-switcher" aria-label={`Knowledgebase: ${kb}`}>
          <span className="truncate">{kb}</span>
          <ChevronDown aria-hidden />
        </AriaButton>
      </Menu>
      {creating && (
        <NameDialog
          title="New knowledgebase"
          submitLabel="Create"
          onSubmit={async (name) => chooseKb((await call('kb.create', { name })).kb)}
          onClose={() => setCreating(false)}
        />
      )}
    </>
  );
}

function Knowledgebase({ kb, names }: { kb: string; names: string[] }) {
  const { branch, tab } = useChosen();
  const operator = useHolds(OPERATORS);
  const { data, isFetching } = useOperation('branch.list', { kb });
  const branches = data?.branches ?? [];
  const place = { kb, branch };

  // It was promoted, discarded or expired, perhaps by someone else.
  const gone =
    branch !== undefined && data && !isFetching && !branches.some(({ name }) => name === branch);
  useEffect(() => {
    if (gone) useChosen.setState({ branch: undefined });
  }, [gone]);

  const contents = {
    tables: <Tables place={place} />,
    query: <QueryTab place={place} />,
    ontology: <Ontology place={place} />,
    search: <Search kb={kb} />,
    sources: <Sources kb={kb} />,
    extraction: <Extraction place={place} />,
    versions: <Versions kb={kb} />,
    monitors: <Monitors place={place} />,
    dashboards: <Dashboards place={place} />,
    workflows: <Workflows place={place} />,
  };
  const tabs: { id: KnowledgeTab; label: ReactNode; content: ReactNode }[] = optionsOf(
    KNOWLEDGE_TABS,
  ).map(({ id, label }) => ({
    id,
    label: id === 'monitors' ? <MonitorsLabel kb={kb} /> : label,
    content: contents[id],
  }));
  if (branch !== undefined) {
    tabs.push({ id: 'changes', label: 'Changes', content: <BranchChanges {...{ kb, branch }} /> });
  }
  const actions = (
    <>
      <BranchSwitcher place={place} names={branches.map(({ name }) => name)} />
      {operator && (
        <Menu entries={[...IMPORTS, ...sharingEntries(kb)]}>
          <Button icon={Download}>{branch === undefined ? 'Import' : 'Import to main'}</Button>
        </Menu>
      )}
    </>
  );
  return (
    <Screen fill title={<KbSwitcher kb={kb} names={names} />} actions={actions}>
      {branch !== undefined && (
        <BranchBar kb={kb} name={branch} branch={branches.find(({ name }) => name === branch)} />
      )}
      <FixConflicts place={place} />
      <Tabs
        label="Views"
        tabs={tabs}
        value={tabs.some(({ id }) => id === tab) ? tab : 'tables'}
        onChange={(tab) => useChosen.setState({ tab })}
      />
    </Screen>
  );
}

export function KnowledgeScreen() {
  const list = useOperation('kb.list', {});
  const kb = useKb();
  return (
    <Loaded query={list}>
      {({ kbs }) =>
        kb === undefined ? (
          <Screen fill title="Knowledge">
            <NoData />
          </Screen>
        ) : (
          <Knowledgebase key={kb} kb={kb} names={kbs.map(({ name }) => name)} />
        )
      }
    </Loaded>
  );
}
