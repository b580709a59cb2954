import { useState } from 'react';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { ConfirmButton } from '../components/confirm-button.tsx';
import { Exact } from '../components/exact.tsx';
import { Section } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { call } from '../gateway/call.ts';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { humanise } from '../text/format.ts';
import { InstallDialog } from './install-dialog.tsx';
import { ManifestFacts } from './manifest-facts.tsx';
import { TrustDialog } from './trust-dialog.tsx';

type Extension = ResultOf<'extension.list'>['extensions'][number];

const TONES = { installed: 'good', revoked: 'neutral', damaged: 'failed' } as const;

function Revoke({ name, task }: { name: string; task: () => Promise<unknown> }) {
  return (
    <ConfirmButton verb="Revoke" {...{ name, task }}>
      Its servers, retrievers and assistants stop at once. Deny rules stay until their extension is
      removed.
    </ConfirmButton>
  );
}

function ExtensionPanel({ name, state, publisher, manifest, kbs }: Extension) {
  const named = { extension: name };
  return (
    <div className="panel stack-tight" role="group" aria-label={`Extension ${name}`}>
      <div className="row">
        <h3>{name}</h3>
        <Badge tone={TONES[state]}>{humanise(state)}</Badge>
        <span className="grow" />
        {state === 'installed' && (
          <Revoke name={name} task={() => call('extension.revoke', named)} />
        )}
        <TaskButton task={() => propose('extension.remove', named)}>Remove…</TaskButton>
      </div>
      <p className="muted wrap">
        <Exact>
          {manifest
            ? `Version ${manifest.version}, from ${publisher}. ${manifest.description}`
            : 'It no longer matches its signature. Agents are refused until it is removed.'}
        </Exact>
      </p>
      {manifest && <ManifestFacts {...{ manifest, kbs }} />}
    </div>
  );
}

export function Extensions() {
  const list = useOperation('extension.list', {});
  const [dialog, setDialog] = useState<'trust' | 'install'>();
  const close = () => setDialog(undefined);
  return (
    <Loaded query={list}>
      {({ publishers, extensions }) => (
        <>
          <Section
            title="Extensions"
            description="Signed bundles that add a tool server, a retriever, an assistant or deny rules."
            actions={<Button onPress={() => setDialog('install')}>Install…</Button>}
          >
            {extensions.length === 0 && <p className="panel muted">None is installed.</p>}
            {extensions.map((extension) => (
              <ExtensionPanel key={extension.name} {...extension} />
            ))}
          </Section>
          <Section
            title="Publishers"
            description="Only their bundles can be installed."
            actions={<Button onPress={() => setDialog('trust')}>Trust a publisher…</Button>}
          >
            {publishers.length === 0 && <p className="panel muted">None is trusted yet.</p>}
            {publishers.map(({ name, fingerprint }) => (
              <div key={name} className="panel row">
                <div className="grow wrap">
                  <h3>
                    <Exact>{name}</Exact>
                  </h3>
                  <code>{fingerprint}</code>
                </div>
                <Revoke name={name} task={() => call('publisher.revoke', { publisher: name })} />
              </div>
            ))}
          </Section>
          {dialog === 'trust' && <TrustDialog onClose={close} />}
          {dialog === 'install' && <InstallDialog onClose={close} />}
        </>
      )}
    </Loaded>
  );
}
