import { useState } from 'react';
import { TRANSPORT_LIMITS } from '../../gateway/contract/limits.ts';
import { ADMINS } from '../../gateway/contract/roles.ts';
import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { Copyable } from '../components/copyable.tsx';
import { CloseRow, Dialog } from '../components/dialog.tsx';
import { NumberField } from '../components/fields.tsx';
import { Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { TaskForm } from '../components/task-form.tsx';
import { call } from '../gateway/call.ts';
import { propose } from '../gateway/propose.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { LockNote, useLock } from '../locks/lock-note.tsx';

const SUGGESTED_PORT = 8750;

function PortForm({ current, onClose }: { current?: number; onClose: () => void }) {
  const [port, setPort] = useState(current ?? SUGGESTED_PORT);
  const otherActions = (
    <>
      {current && <TaskButton task={() => call('listener.disable', {})}>Switch it off</TaskButton>}
      <Button onPress={onClose}>Close</Button>
    </>
  );
  return (
    <TaskForm
      submitLabel={current ? 'Change the port…' : 'Switch it on…'}
      onSubmit={() => propose('listener.enable', { port })}
      otherActions={otherActions}
    >
      <NumberField
        label="Port"
        isRequired
        minValue={TRANSPORT_LIMITS.lowestPort}
        maxValue={TRANSPORT_LIMITS.highestPort}
        step={1}
        formatOptions={{ useGrouping: false }}
        value={port}
        onChange={setPort}
      />
    </TaskForm>
  );
}

function ListenerDialog({ onClose }: { onClose: () => void }) {
  const status = useOperation('listener.status', {});
  const [isAdmin, isLocked] = [useHolds(ADMINS), useLock('listener')];
  return (
    <Dialog title="HTTP listener" onClose={onClose}>
      <p className="muted">
        It serves the HTTP API and MCP to programs on this machine that hold a key or a passphrase.
        An MCP client that starts Sallyport as a command does not need it.
      </p>
      <LockNote lock="listener" />
      <Loaded query={status}>
        {({ port, url, problem }) => (
          <>
            {url && <Copyable label="It is listening at">{url}</Copyable>}
            {problem && (
              <Callout tone="failed" title="It is switched on, but not listening.">
                {problem}
              </Callout>
            )}
            {!port && !isLocked && <p>It is off.{!isAdmin && ' An admin can switch it on.'}</p>}
            {isAdmin && !isLocked ? (
              <PortForm current={port} onClose={onClose} />
            ) : (
              <CloseRow onClose={onClose} />
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

/** Says how the listener stands, and opens its switch. */
export function ListenerSwitch() {
  const [isOpen, setOpen] = useState(false);
  const status = useOperation('listener.status', {}).data;
  const standing = status?.url ? 'on' : status?.problem ? 'not listening' : 'off';
  return (
    <>
      <Button onPress={() => setOpen(true)}>HTTP listener{status && `: ${standing}`}…</Button>
      {isOpen && <ListenerDialog onClose={() => setOpen(false)} />}
    </>
  );
}
