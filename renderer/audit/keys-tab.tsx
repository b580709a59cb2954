import { ADMINS } from '../../gateway/contract/roles.ts';
import { Copyable } from '../components/copyable.tsx';
import { Page, Section } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { showDone } from '../components/toasts.tsx';
import { call } from '../gateway/call.ts';
import { saveText } from '../gateway/files.ts';
import { propose } from '../gateway/propose.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';

async function saveKey(hmac: boolean): Promise<void> {
  const { publicKey, hmacKey } = await call('keys.export', { hmac });
  const suggestedName = hmac ? 'hmac.key' : 'public.pem';
  const text = hmac ? `${hmacKey}\n` : publicKey;
  const path = await saveText({ title: 'Save the key', suggestedName, text });
  if (path) showDone(`Saved the key as ${path}`);
}

export function KeysTab() {
  const isAdmin = useHolds(ADMINS);
  return (
    <Loaded query={useOperation('keys.get', {})}>
      {({ fingerprint, retired }) => (
        <Page>
          <Section
            title="Signing key"
            description="Give it to an auditor by another route than the evidence. It can check, and cannot forge."
          >
            <Copyable label="Fingerprint">{fingerprint}</Copyable>
            <div className="row">
              <TaskButton task={() => saveKey(false)}>Save the public key…</TaskButton>
              {isAdmin && (
                <TaskButton task={() => propose('keys.rotate', {})}>Replace the key…</TaskButton>
              )}
            </div>
            {retired.map((key) => (
              <Copyable key={key.fingerprint} label={`Retired at event ${key.retiredAt}`}>
                {key.fingerprint}
              </Copyable>
            ))}
          </Section>
          <Section
            title="HMAC key"
            description="For checking registers inside your organisation. Whoever can check an HMAC can also forge one, so keep it secret."
          >
            <div className="row">
              <TaskButton task={() => saveKey(true)}>Save the HMAC key…</TaskButton>
            </div>
          </Section>
        </Page>
      )}
    </Loaded>
  );
}
