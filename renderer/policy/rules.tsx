import { Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { describeRule } from '../../gateway/formats/describe-rule.ts';
import type { Rule } from '../../gateway/contract/policy.ts';
import { Button, IconButton } from '../components/button.tsx';
import { Exact } from '../components/exact.tsx';
import { Table } from '../components/table.tsx';
import { RuleDialog } from './rule-dialog.tsx';

export function Rules({ rules, onChange }: { rules: Rule[]; onChange: (rules: Rule[]) => void }) {
  // One past the end stands for a new rule.
  const [editing, setEditing] = useState<number>();
  const actions = (rule: Rule) => (
    <>
      <IconButton
        icon={Pencil}
        label={`Edit ${rule.name}`}
        onPress={() => setEditing(rules.indexOf(rule))}
      />
      <IconButton
        icon={Trash2}
        label={`Remove ${rule.name}`}
        onPress={() => onChange(rules.filter((other) => other !== rule))}
      />
    </>
  );
  return (
    <>
      {rules.length > 0 && (
        <Table
          label="Rules"
          rows={rules}
          columns={[
            { header: 'Name', cell: ({ name }) => <strong>{name}</strong> },
            { header: 'Rule', cell: (rule) => <Exact>{describeRule(rule)}</Exact> },
            { header: 'Actions', kind: 'actions', cell: actions },
          ]}
        />
      )}
      <div className="row">
        <Button icon={Plus} onPress={() => setEditing(rules.length)}>
          Add a rule…
        </Button>
        {rules.length === 0 && (
          <span className="muted">
            There are none. Live changes wait for approval with or without rules.
          </span>
        )}
      </div>
      {editing !== undefined && (
        <RuleDialog
          initial={rules[editing]}
          onSave={(rule) => onChange(rules.toSpliced(editing, 1, rule))}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}
