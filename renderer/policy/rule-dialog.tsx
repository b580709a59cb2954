import { useState } from 'react';
import { catalog } from '../../gateway/contract/catalog.ts';
import { parseInput } from '../../gateway/contract/errors.ts';
import { rule as ruleSchema, type Rule } from '../../gateway/contract/policy.ts';
import { toolOperationName } from '../../gateway/formats/tool-operations.ts';
import { Chips } from '../components/chips.tsx';
import { FormDialog } from '../components/dialog.tsx';
import { NumberField, type Option, Select, TextField } from '../components/fields.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { Conditions } from './conditions.tsx';

const EFFECTS: Option<Rule['effect']>[] = [
  { id: 'deny', label: 'Deny' },
  { id: 'allow', label: 'Put on the allow list' },
  { id: 'tier_floor', label: 'Raise the tier' },
  { id: 'limit_objects', label: 'Limit objects touched' },
  { id: 'limit_rate', label: 'Limit the rate' },
];
const WHO: Option<Rule['who']>[] = [
  { id: 'agents', label: 'Agents' },
  { id: 'people', label: 'People' },
  { id: 'everyone', label: 'Everyone' },
];
const TIERS = [
  { id: '3', label: '3: always needs approval' },
  { id: '2', label: '2: counts as a draft' },
];
const BEYOND = [
  { id: 'deny', label: 'Deny it' },
  { id: 'needs_approval', label: 'Ask for approval' },
] as const;

/** What a rule starts with when its effect is chosen. */
const EFFECT_TERMS = {
  deny: { effect: 'deny' },
  allow: { effect: 'allow' },
  tier_floor: { effect: 'tier_floor', tier: 3 },
  limit_objects: { effect: 'limit_objects', objects: 1000, beyond: 'deny' },
  limit_rate: { effect: 'limit_rate', calls: 60, perSeconds: 60 },
} as const;

/** What a rule can name: the shipped operations, and the reviewed tools. */
function useNames() {
  const connectors = useOperation('connector.list', {}).data?.connectors ?? [];
  const tools = connectors.flatMap(({ name, tools }) =>
    tools.map(({ definition }) => ({
      system: name,
      name: toolOperationName(name, definition.name),
    })),
  );
  const entries = [...[...catalog].map(([name, { system }]) => ({ name, system })), ...tools];
  const names = entries.flatMap(({ name }) => [name, name.replace(/[^.]*$/, '*')]);
  return {
    systems: [...new Set(entries.map(({ system }) => system))],
    operations: [...new Set(names)].sort(),
  };
}

function Picker({
  label,
  all,
  value = [],
  onChange,
}: {
  label: string;
  all: string[];
  value?: string[];
  onChange: (names?: string[]) => void;
}) {
  const options = all.filter((id) => !value.includes(id)).map((id) => ({ id, label: id }));
  return (
    <div className="stack-tight">
      <Select
        label={label}
        placeholder={value.length ? 'Add another' : 'All'}
        options={options}
        value={undefined}
        onChange={(name) => onChange([...value, name])}
      />
      <Chips items={value} onChange={(names) => onChange(names.length ? names : undefined)} />
    </div>
  );
}

function Terms({ rule, onChange }: { rule: Rule; onChange: (rule: Rule) => void }) {
  const whole = { isRequired: true, step: 1 };
  switch (rule.effect) {
    case 'tier_floor':
      return (
        <div className="columns">
          <Select
            label="Lowest tier"
            options={TIERS}
            value={String(rule.tier)}
            onChange={(tier) => onChange({ ...rule, tier: tier === '2' ? 2 : 3 })}
          />
        </div>
      );
    case 'limit_objects':
      return (
        <div className="columns">
          <NumberField
            {...whole}
            label="Most objects"
            minValue={0}
            value={rule.objects}
            onChange={(objects) => onChange({ ...rule, objects })}
          />
          <Select
            label="Beyond that"
            options={BEYOND}
            value={rule.beyond}
            onChange={(beyond) => onChange({ ...rule, beyond })}
          />
        </div>
      );
    case 'limit_rate':
      return (
        <div className="columns">
          <NumberField
            {...whole}
            label="Most calls"
            minValue={1}
            value={rule.calls}
            onChange={(calls) => onChange({ ...rule, calls })}
          />
          <NumberField
            {...whole}
            label="In this many seconds"
            minValue={1}
            value={rule.perSeconds}
            onChange={(perSeconds) => onChange({ ...rule, perSeconds })}
          />
        </div>
      );
    default:
      return null;
  }
}

/** With no `initial`, it makes a new rule. */
export function RuleDialog({
  initial,
  onSave,
  onClose,
}: {
  initial?: Rule;
  onSave: (rule: Rule) => void;
  onClose: () => void;
}) {
  const names = useNames();
  const [rule, setRule] = useState<Rule>(initial ?? { name: '', who: 'agents', effect: 'deny' });
  const { name, who, systems, operations, when } = rule;
  const save = () =>
    Promise.resolve(onSave(parseInput(ruleSchema, { ...rule, name: name.trim() }, 'The rule')));
  return (
    <FormDialog
      wide
      title={initial ? 'Edit the rule' : 'Add a rule'}
      submitLabel="Keep the rule"
      onSubmit={save}
      onClose={onClose}
    >
      <div className="columns">
        <TextField
          label="Name"
          isRequired
          autoFocus
          value={name}
          onChange={(name) => setRule({ ...rule, name })}
        />
        <Select
          label="Effect"
          options={EFFECTS}
          value={rule.effect}
          onChange={(effect) =>
            setRule({ name, who, systems, operations, when, ...EFFECT_TERMS[effect] })
          }
        />
        <Select
          label="For calls by"
          options={WHO}
          value={who}
          onChange={(who) => setRule({ ...rule, who })}
        />
      </div>
      <Terms rule={rule} onChange={setRule} />
      <div className="columns">
        <Picker
          label="Operations"
          all={names.operations}
          value={operations}
          onChange={(operations) => setRule({ ...rule, operations })}
        />
        <Picker
          label="Systems"
          all={names.systems}
          value={systems}
          onChange={(systems) => setRule({ ...rule, systems })}
        />
      </div>
      <Conditions
        initial={when ?? []}
        onChange={(when) => setRule({ ...rule, when: when.length ? when : undefined })}
      />
    </FormDialog>
  );
}
