import { Plug, Plus } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { Screen } from '../components/screen.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { LockNote } from '../locks/lock-note.tsx';
import { AddConnectorDialog } from './add-connector-dialog.tsx';
import { AddServiceDialog } from './add-service-dialog.tsx';
import { ConnectorPanel } from './connector-panel.tsx';
import { Extensions } from './extensions.tsx';

export function ConnectorsScreen() {
  const list = useOperation('connector.list', {});
  const [adding, setAdding] = useState<'server' | 'service'>();
  const close = () => setAdding(undefined);
  const add = (
    <>
      <Button icon={Plus} onPress={() => setAdding('server')}>
        Add an MCP server…
      </Button>
      <Button icon={Plus} onPress={() => setAdding('service')}>
        Add an HTTP service…
      </Button>
    </>
  );
  return (
    <Screen title="Connectors" actions={add}>
      <LockNote lock="extensions" />
      {list.data?.sandboxed === false && (
        <Callout title="There is no sandbox on this machine,">
          so no MCP server will start. On Linux, install bubblewrap.
        </Callout>
      )}
      <Loaded query={list}>
        {({ connectors }) =>
          connectors.length > 0 ? (
            connectors.map((connector) => <ConnectorPanel key={connector.id} {...connector} />)
          ) : (
            <Empty icon={Plug} title="No connectors">
              A connector puts a local tool behind the gate. It runs in a sandbox, and each of its
              tools needs your review.
            </Empty>
          )
        }
      </Loaded>
      <Extensions />
      {adding === 'server' && <AddConnectorDialog onClose={close} />}
      {adding === 'service' && <AddServiceDialog onClose={close} />}
    </Screen>
  );
}
