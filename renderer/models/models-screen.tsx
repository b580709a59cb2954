import { Plus } from 'lucide-react';
import { useState } from 'react';
import type { Model } from '../../gateway/contract/operations/drawer.ts';
import { runsOn } from '../../gateway/formats/describe-model.ts';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { ConfirmButton } from '../components/confirm-button.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { Screen, Section } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { FullPrompts } from '../drawer/full-prompts.tsx';
import { call } from '../gateway/call.ts';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { LockNote, useLock } from '../locks/lock-note.tsx';
import { formatBytes, formatCount } from '../text/format.ts';
import { AddModelDialog } from './add-model-dialog.tsx';
import { Credits } from './credits.tsx';
import { ModelChoices } from './model-choices.tsx';

function AgentSwitch({ on }: { on: boolean }) {
  if (useLock('agent')) return <LockNote lock="agent" />;
  return (
    <div className="panel row">
      <div className="grow">
        <h2>The agent is {on ? 'on' : 'off'}</h2>
        <p className="muted">
          {on ? 'It' : 'Once on, it'} can read and draft. Every live change waits for a person.
        </p>
      </div>
      {on ? (
        <TaskButton task={() => call('agent.disable', {})}>Switch it off</TaskButton>
      ) : (
        <TaskButton variant="primary" task={() => propose('agent.enable', {})}>
          Switch it on…
        </TaskButton>
      )}
    </div>
  );
}

function ModelPanel({ model }: { model: Model }) {
  const named = { model: model.name };
  return (
    <div className="panel stack">
      <div className="row">
        <h3 className="wrap">
          <Exact>{model.name}</Exact>
        </h3>
        {model.default && <Badge tone="good">Default</Badge>}
        <span className="grow" />
        {!model.default && (
          <TaskButton task={() => propose('model.set_default', named)}>Make default…</TaskButton>
        )}
        <ConfirmButton verb="Revoke" name={model.name} task={() => call('model.revoke', named)}>
          Sessions that use it close at once. The file stays where it is.
        </ConfirmButton>
      </div>
      <Facts
        facts={{
          Architecture: <Exact>{model.architecture}</Exact>,
          Size: `${formatBytes(model.sizeBytes)} on disk, about ${formatBytes(model.memoryBytes)} in memory`,
          'Runs on': <Exact>{runsOn(model)}</Exact>,
          Context: formatCount(model.contextTokens, 'token'),
          Licence: <Exact>{model.licence ?? 'Not stated in the file'}</Exact>,
          'Credit multiplier': String(model.creditMultiplier),
          File: <Exact>{model.path}</Exact>,
          'SHA-256': <code>{model.sha256}</code>,
        }}
      />
    </div>
  );
}

export function ModelsScreen() {
  const status = useOperation('workspace.status', {});
  const list = useOperation('model.list', {});
  const [adding, setAdding] = useState(false);
  const add = (
    <Button icon={Plus} onPress={() => setAdding(true)}>
      Add a model…
    </Button>
  );
  return (
    <Screen title="Models" actions={add}>
      <Loaded query={status}>{({ agentEnabled }) => <AgentSwitch on={agentEnabled} />}</Loaded>
      {list.data?.sandboxed === false && (
        <Callout title="There is no sandbox on this machine,">
          so the system does not keep the model process from the network or the workspace. On Linux,
          install bubblewrap.
        </Callout>
      )}
      <Section
        title="On this machine"
        description="Each file is pinned by its hash, and checked before it is used."
      >
        <Loaded query={list}>
          {({ models }) =>
            models.length ? (
              models.map((model) => <ModelPanel key={model.name} model={model} />)
            ) : (
              <ModelChoices />
            )
          }
        </Loaded>
      </Section>
      {adding && <AddModelDialog onClose={() => setAdding(false)} />}
      <Credits />
      <FullPrompts />
    </Screen>
  );
}
