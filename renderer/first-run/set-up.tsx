import { useState } from 'react';
import type { WindowAnswers } from '../../gateway/contract/bridge.ts';
import { PRESETS, type Preset } from '../../gateway/contract/policy.ts';
import { Button } from '../components/button.tsx';
import { Copyable } from '../components/copyable.tsx';
import { RadioGroup } from '../components/fields.tsx';
import { NewcomerFields, NOBODY, tidied } from '../components/newcomer-fields.tsx';
import { TaskForm } from '../components/task-form.tsx';
import { KeepCode } from '../entrance/keep-code.tsx';
import { Porch } from '../entrance/porch.tsx';
import { request } from '../gateway/bridge.ts';
import { useWindowState } from '../gateway/window-state.ts';
import { PRESET_OPTIONS } from '../policy/preset-options.ts';
import { ProfileDialog, ProfileFacts, type ChosenProfile } from './profile.tsx';
import { goToStep, Steps } from './steps.tsx';

/** The steps of the first run that come before anyone is signed in. */
export function SetUp({ onBack }: { onBack: () => void }) {
  const forcedOff = useWindowState((state) => state.window?.locks?.selfApproval);
  const [admin, setAdmin] = useState(NOBODY);
  const [named, setNamed] = useState(false);
  const [preset, setPreset] = useState<Preset>('solo');
  const [approver, setApprover] = useState(NOBODY);
  const [made, setMade] = useState<WindowAnswers['setUp']>();
  const [chosen, setChosen] = useState<ChosenProfile>();
  const [isChoosing, setChoosing] = useState(false);
  const { selfApproval } = chosen?.profile.policy ?? PRESETS[preset];
  const needsApprover = !selfApproval || forcedOff;

  async function create() {
    const second = needsApprover ? tidied(approver) : undefined;
    const start = chosen ? { profile: chosen.choice } : { preset };
    setMade(await request('setUp', { admin: tidied(admin), approver: second, ...start }));
  }

  function enter() {
    goToStep('Model');
    return request('signIn', tidied(admin));
  }

  if (made) {
    return (
      <Porch lead={<Steps current="Recovery" />} title="Write these down">
        <KeepCode code={made.recoveryCode} onKept={enter}>
          <Copyable label="Key fingerprint">{made.fingerprint}</Copyable>
          <p className="field-description">
            Give this to your auditors. It is no secret: it tells them that a register was signed
            here.
          </p>
        </KeepCode>
      </Porch>
    );
  }
  if (named) {
    return (
      <Porch
        key="approvals"
        lead={<Steps current="Approvals" />}
        title="Who approves changes?"
        description="An admin can change this later."
        footer={
          <Button
            variant="link"
            onPress={() => (chosen ? setChosen(undefined) : setChoosing(true))}
          >
            {chosen ? 'Do without the profile' : 'Use a signed profile…'}
          </Button>
        }
      >
        <TaskForm
          submitLabel="Create the workspace"
          onSubmit={create}
          otherActions={<Button onPress={() => setNamed(false)}>Back</Button>}
        >
          {chosen ? (
            <ProfileFacts {...chosen} />
          ) : (
            <RadioGroup
              label="Preset"
              hideLabel
              options={PRESET_OPTIONS}
              value={preset}
              onChange={setPreset}
            />
          )}
          {needsApprover && (
            <>
              <p>
                {forcedOff && `${forcedOff} turns self-approval off on this machine. `}
                Hand the keyboard to a second approver, who types their own passphrase.
              </p>
              <NewcomerFields
                label="Second approver's name"
                value={approver}
                onChange={setApprover}
              />
            </>
          )}
        </TaskForm>
        {isChoosing && <ProfileDialog onChosen={setChosen} onClose={() => setChoosing(false)} />}
      </Porch>
    );
  }
  return (
    <Porch
      lead={<Steps current="Admin" />}
      title="Make the first admin"
      description="Your name goes on every change that you approve. Your passphrase protects the key that signs it."
    >
      <TaskForm
        submitLabel="Continue"
        onSubmit={() => Promise.resolve(setNamed(true))}
        otherActions={<Button onPress={onBack}>Back</Button>}
      >
        <NewcomerFields value={admin} onChange={setAdmin} />
      </TaskForm>
    </Porch>
  );
}
