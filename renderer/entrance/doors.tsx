import { FolderPlus, ShieldCheck } from 'lucide-react';
import type { WindowState } from '../../gateway/contract/bridge.ts';
import { Button } from '../components/button.tsx';
import { Callout, ErrorCallout } from '../components/callout.tsx';
import { Choice } from '../components/choice.tsx';
import { CredentialsForm } from '../components/credentials-form.tsx';
import { TaskForm } from '../components/task-form.tsx';
import { request } from '../gateway/bridge.ts';

import { Porch } from './porch.tsx';
import type { Way } from './ways.tsx';

interface Props {
  state: WindowState;
  go: (way: Way) => void;
}

const LABELS = {
  verify: 'I only want to verify a register',
  recover: 'Use the recovery code',
  restore: 'Restore a backup',
  stop: 'Emergency stop',
} as const;

function OtherWays({ state, go, ways }: Props & { ways: (keyof typeof LABELS)[] }) {
  return (
    <>
      {ways.map((way) => (
        <Button key={way} variant="link" onPress={() => go(way)}>
          {LABELS[way]}
        </Button>
      ))}
      <p className="muted wrap">Workspace folder: {state.home}</p>
    </>
  );
}

export function Welcome(props: Props) {
  return (
    <Porch
      title="Welcome"
      description="A local model helps you build a knowledgebase. Nothing live changes until a named person approves it, and nothing leaves this machine."
      footer={<OtherWays {...props} ways={['restore']} />}
    >
      <div className="stack-tight">
        <Choice icon={FolderPlus} title="Set up a workspace" onPress={() => props.go('set_up')}>
          Make its first admin, choose a model and bring in some data.
        </Choice>
        <Choice icon={ShieldCheck} title={LABELS.verify} onPress={() => props.go('verify')}>
          Check exported evidence. It needs no workspace and no account.
        </Choice>
      </div>
    </Porch>
  );
}

export function SignIn(props: Props) {
  return (
    <Porch
      title="Sign in"
      footer={<OtherWays {...props} ways={['verify', 'recover', 'restore']} />}
    >
      {props.state.ownerLost && (
        <Callout title="You were signed out.">
          The program that had this workspace open has stopped. Sign in to carry on here. Waiting
          cards are kept.
        </Callout>
      )}
      <CredentialsForm submitLabel="Sign in" onSubmit={(person) => request('signIn', person)} />
    </Porch>
  );
}

export function Locked(props: Props) {
  const { user } = props.state;
  return (
    <Porch
      title="Locked"
      description={`${user} is signed in. Approved work and open sessions carry on.`}
      footer={<OtherWays {...props} ways={['stop', 'verify']} />}
    >
      <CredentialsForm
        name={user}
        submitLabel="Unlock"
        onSubmit={(person) => request('signIn', person)}
        otherActions={<Button onPress={() => void request('signOut', {})}>Sign out</Button>}
      />
    </Porch>
  );
}

export function Unavailable(props: Props) {
  return (
    <Porch
      title="The workspace cannot be opened"
      footer={<OtherWays {...props} ways={['verify', 'restore']} />}
    >
      <TaskForm submitLabel="Try again" onSubmit={() => request('reopen', {})}>
        <ErrorCallout error={props.state.error} />
      </TaskForm>
    </Porch>
  );
}
