import { useState } from 'react';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import type { Connector } from '../../gateway/contract/operations/connectors.ts';
import { Callout } from '../components/callout.tsx';
import { ConfirmButton } from '../components/confirm-button.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { call } from '../gateway/call.ts';
import { ToolRow } from './tool-row.tsx';

const listed = (items: string[]) => items.length > 0 && <Exact>{items.join(', ')}</Exact>;

function factsOf(launch: Connector['launch']) {
  const waits = { 'Must answer in': `${launch.timeoutSeconds} s` };
  if ('port' in launch) return { Address: `127.0.0.1:${launch.port}`, ...waits };
  return {
    Command: <Exact>{launch.command.join(' ')}</Exact>,
    'May read': listed(launch.readable),
    'May change': listed(launch.writable),
    ...waits,
  };
}

export function ConnectorPanel({ name: connector, launch, tools }: Connector) {
  const [found, setFound] = useState<ResultOf<'connector.inspect'>>();
  const offered = found?.tools ?? [];
  const definitions = new Map(
    [...offered, ...tools].map(({ definition }) => [definition.name, definition]),
  );
  return (
    <div className="panel stack">
      <div className="row">
        <h2 className="grow">{connector}</h2>
        {'command' in launch && (
          <TaskButton task={() => call('connector.inspect', { connector }).then(setFound)}>
            List its tools
          </TaskButton>
        )}
        <ConfirmButton
          verb="Remove"
          name={connector}
          task={() => call('connector.remove', { connector })}
        >
          It stops at once, and its tools leave the catalog. Its files stay where they are.
        </ConfirmButton>
      </div>
      <Facts facts={factsOf(launch)} />
      {found?.problems.map((problem, index) => (
        <Callout key={index}>
          <Exact>{problem}</Exact>
        </Callout>
      ))}
      {[...definitions].map(([name, definition]) => (
        <ToolRow
          key={name}
          {...{ connector, definition }}
          reviewed={tools.find((tool) => tool.definition.name === name)}
          advertised={offered.find((tool) => tool.definition.name === name)}
        />
      ))}
    </div>
  );
}
