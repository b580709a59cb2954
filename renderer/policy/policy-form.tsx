import { FolderPlus } from 'lucide-react';
import { type Policy, PRESETS } from '../../gateway/contract/policy.ts';
import { Button } from '../components/button.tsx';
import { Chips } from '../components/chips.tsx';
import { Checkbox, NumberField, type Option, Select } from '../components/fields.tsx';
import { LinesField } from '../components/lines-field.tsx';
import { Section } from '../components/screen.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { pickPath } from '../gateway/files.ts';
import { LockNote } from '../locks/lock-note.tsx';
import { PRESET_OPTIONS } from './preset-options.ts';
import { Rules } from './rules.tsx';

type KeysOf<Value> = {
  [Key in keyof Policy]: Policy[Key] extends Value ? Key : never;
}[keyof Policy];

const ALLOW_LISTS: Option<Policy['allowListFor']>[] = [
  { id: 'nobody', label: 'Nobody' },
  { id: 'agents', label: 'Agents' },
  { id: 'everyone', label: 'Everyone' },
];

export function PolicyForm({
  policy,
  change,
}: {
  policy: Policy;
  change: (changes: Partial<Policy>) => void;
}) {
  const flag = (key: KeysOf<boolean>) => ({
    isSelected: policy[key],
    onChange: (on: boolean) => change({ [key]: on }),
  });
  const whole = (key: KeysOf<number>) => ({
    minValue: 1,
    step: 1,
    value: policy[key],
    onChange: (value: number) => change({ [key]: value }),
  });

  async function addIntakeFolder() {
    const folder = await pickPath({ kind: 'folder', title: 'Choose an intake folder' });
    if (folder) change({ intakeFolders: [...new Set([...policy.intakeFolders, folder])] });
  }

  const presets = PRESET_OPTIONS.map(({ id, label }) => {
    const { selfApproval, draftsNeedApproval, preApprovals } = PRESETS[id];
    return (
      <Button key={id} onPress={() => change({ selfApproval, draftsNeedApproval, preApprovals })}>
        Use {label}
      </Button>
    );
  });
  return (
    <>
      <Section title="Approvals" actions={presets}>
        <LockNote lock="selfApproval" />
        <Checkbox
          {...flag('selfApproval')}
          label="Allow self-approval"
          description="A person may approve what they, or their agent, asked for."
        />
        <Checkbox
          {...flag('draftsNeedApproval')}
          label="An agent’s drafts need approval too"
          description="Even its work on a branch waits for a person."
        />
        <Checkbox
          {...flag('preApprovals')}
          label="Allow pre-approvals"
          description="A session’s owner may approve one kind of change ahead. It needs self-approval."
        />
        <div className="columns">
          <NumberField {...whole('cardLifetimeDays')} label="Days until a card expires" />
          <NumberField {...whole('idleLockMinutes')} label="Idle minutes until the window locks" />
        </div>
      </Section>
      <Section
        title="Rules"
        description="A deny always wins. No rule can block sign-in, the stop, revocation or the export of evidence."
      >
        <Rules rules={policy.rules} onChange={(rules) => change({ rules })} />
        <div className="columns">
          <Select
            label="Who is limited to the allow list"
            options={ALLOW_LISTS}
            value={policy.allowListFor}
            onChange={(allowListFor) => change({ allowListFor })}
          />
        </div>
      </Section>
      <Section
        title="Intake folders"
        description="The only places from which an agent may ask to import."
      >
        <Chips
          items={policy.intakeFolders}
          onChange={(intakeFolders) => change({ intakeFolders })}
        />
        <div className="row">
          <TaskButton icon={FolderPlus} task={addIntakeFolder}>
            Add a folder…
          </TaskButton>
        </div>
      </Section>
      <Section title="Models" description="With none listed, an admin may add any model.">
        <LinesField
          label="SHA-256 of each model that may be used, one to a line"
          initial={policy.modelHashes}
          onChange={(hashes) => change({ modelHashes: hashes.map((hash) => hash.toLowerCase()) })}
        />
      </Section>
      <Section
        title="Retention"
        description="An audit event’s body is removed only once it has been exported, and its hash is kept."
      >
        <div className="columns">
          <NumberField {...whole('auditRetentionDays')} label="Days to keep audit events" />
          <NumberField {...whole('transcriptRetentionDays')} label="Days to keep conversations" />
        </div>
        <Checkbox
          {...flag('legalHold')}
          label="Legal hold"
          description="While it is on, retention deletes nothing."
        />
      </Section>
    </>
  );
}
