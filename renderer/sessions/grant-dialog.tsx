import { useState } from 'react';
import { catalog } from '../../gateway/contract/catalog.ts';
import { grantableClasses } from '../../gateway/formats/grantable.ts';
import type { GrantTerms } from '../../gateway/contract/operations/approvals.ts';
import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { FormDialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { NumberField, Select } from '../components/fields.tsx';
import { showDone } from '../components/toasts.tsx';
import { call } from '../gateway/call.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { Conditions } from '../policy/conditions.tsx';
import { nameOfClass } from '../text/commit-classes.ts';
import { describeTerms, nameOf, type Session } from './describe.ts';

const CLASSES = grantableClasses(catalog).map((id) => ({ id, label: nameOfClass(id) }));

export function GrantDialog({
  session,
  terms,
  onClose,
}: {
  session: string;
  terms?: GrantTerms;
  onClose: () => void;
}) {
  const [commitClass, setCommitClass] = useState(terms?.commitClass);
  const [uses, setUses] = useState(terms?.uses ?? NaN);
  const [when, setWhen] = useState(terms?.when ?? []);

  async function grant() {
    if (commitClass === undefined) return;
    const granted = { commitClass, uses: uses || undefined, when: when.length ? when : undefined };
    await call('preapproval.grant', { session, ...granted });
    showDone(`Pre-approved from now on: ${describeTerms(granted)}.`);
  }

  return (
    <FormDialog
      wide
      title="Pre-approve a kind of change"
      submitLabel="Sign the pre-approval"
      onSubmit={grant}
      onClose={onClose}
    >
      <p className="muted">
        For the rest of this session, changes of this kind run in your name with no card. It stops
        if the agent reads untrusted text. Cards that are already waiting still need a decision.
      </p>
      <div className="columns">
        <Select
          label="Kind of change"
          isRequired
          options={CLASSES}
          value={commitClass}
          onChange={setCommitClass}
        />
        <NumberField
          label="At most this many times"
          description="Leave it empty for no limit."
          minValue={1}
          step={1}
          value={uses}
          onChange={setUses}
        />
      </div>
      <Conditions initial={when} onChange={setWhen} />
    </FormDialog>
  );
}

/** What the agent of one of this person's own sessions has asked for. Asking grants nothing. */
export function GrantRequests({ session }: { session: Session }) {
  const requests = useOperation('preapproval.list', { session: session.id }).data?.requests ?? [];
  const [reviewing, setReviewing] = useState<GrantTerms>();
  return (
    <>
      {requests.map((terms) => (
        <Callout
          key={terms.commitClass}
          tone="waiting"
          title={`${nameOf(session)} asks for a pre-approval:`}
          action={<Button onPress={() => setReviewing(terms)}>Review…</Button>}
        >
          <Exact>{describeTerms(terms)}</Exact>
        </Callout>
      ))}
      {reviewing && (
        <GrantDialog
          session={session.id}
          terms={reviewing}
          onClose={() => setReviewing(undefined)}
        />
      )}
    </>
  );
}
