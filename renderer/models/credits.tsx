import { useState } from 'react';
import type { CreditLimits } from '../../gateway/contract/operations/drawer.ts';
import { Button } from '../components/button.tsx';
import { FormDialog } from '../components/dialog.tsx';
import { Facts } from '../components/facts.tsx';
import { NumberField } from '../components/fields.tsx';
import { Section } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';

function LimitsDialog({ limits, onClose }: { limits: CreditLimits; onClose: () => void }) {
  const [sessionCredits, setSession] = useState(limits.sessionCredits);
  const [monthlyCredits, setMonthly] = useState(limits.monthlyCredits);
  const save = () => propose('usage.set_limits', { sessionCredits, monthlyCredits });
  return (
    <FormDialog title="Credit limits" submitLabel="Review…" onSubmit={save} onClose={onClose}>
      <NumberField
        label="Each session"
        isRequired
        minValue={0}
        value={sessionCredits}
        onChange={setSession}
      />
      <NumberField
        label="Each month"
        isRequired
        minValue={0}
        value={monthlyCredits}
        onChange={setMonthly}
      />
    </FormDialog>
  );
}

export function Credits() {
  const usage = useOperation('usage.get', {});
  const [editing, setEditing] = useState(false);
  return (
    <Section
      title="Credits"
      description="A turn costs half a credit, times its model’s multiplier."
    >
      <Loaded query={usage}>
        {(limits) => (
          <div className="panel row">
            <div className="grow">
              <Facts
                facts={{
                  'This month': `${limits.usedThisMonth.toLocaleString()} of ${limits.monthlyCredits.toLocaleString()}`,
                  'Each session': `up to ${limits.sessionCredits.toLocaleString()}`,
                }}
              />
            </div>
            <Button onPress={() => setEditing(true)}>Change limits…</Button>
            {editing && <LimitsDialog limits={limits} onClose={() => setEditing(false)} />}
          </div>
        )}
      </Loaded>
    </Section>
  );
}
