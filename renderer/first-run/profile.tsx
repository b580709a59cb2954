import { useState } from 'react';
import type { Profile, ProfileChoice } from '../../gateway/contract/profile.ts';
import { profileFacts } from '../../gateway/formats/describe-profile.ts';
import { parseFingerprint } from '../../gateway/verifier/trust.ts';
import { FormDialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { TextField } from '../components/fields.tsx';
import { PathField } from '../components/path-field.tsx';
import { request } from '../gateway/bridge.ts';

export interface ChosenProfile {
  choice: ProfileChoice;
  profile: Profile;
}

export function ProfileFacts({ profile }: ChosenProfile) {
  const facts = profileFacts(profile).map(
    ([name, value]) => [name, <Exact>{value}</Exact>] as const,
  );
  return <Facts facts={Object.fromEntries(facts)} />;
}

interface Props {
  onChosen: (chosen: ChosenProfile) => void;
  onClose: () => void;
}

export function ProfileDialog({ onChosen, onClose }: Props) {
  const [path, setPath] = useState('');
  const [typed, setTyped] = useState('');

  async function read() {
    const choice = { path, fingerprint: parseFingerprint(typed).fingerprint };
    onChosen({ choice, profile: await request('readProfile', choice) });
  }

  return (
    <FormDialog
      title="Use a signed profile"
      submitLabel="Check the profile"
      onSubmit={read}
      onClose={onClose}
    >
      <PathField label="Profile" kind="file" value={path} onChange={setPath} />
      <TextField
        isRequired
        label="Signer's fingerprint"
        description="It must reach you by another route than the profile, which cannot vouch for itself."
        value={typed}
        onChange={setTyped}
      />
    </FormDialog>
  );
}
