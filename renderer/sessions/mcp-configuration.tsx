import { useState } from 'react';
import { Copyable } from '../components/copyable.tsx';
import { Select } from '../components/fields.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { useSupplied } from '../gateway/use-supplied.ts';
import { useWindowState } from '../gateway/window-state.ts';

const WAYS = [
  { id: 'http', label: 'Over HTTP' },
  { id: 'stdio', label: 'By starting a command' },
];

const configuration = (sallyport: object) => JSON.stringify({ mcpServers: { sallyport } }, null, 2);

/** What to paste into an MCP client, so that it reaches this workspace with this key. */
export function McpConfiguration({ sessionKey }: { sessionKey: string }) {
  const cli = useSupplied()?.cli;
  const home = useWindowState((state) => state.window?.home);
  const url = useOperation('listener.status', {}).data?.url;
  const [way, setWay] = useState('http');
  if (!cli) return null;
  const env = { SALLYPORT_HOME: home, SALLYPORT_KEY: sessionKey };
  const headers = { Authorization: `Bearer ${sessionKey}` };
  const overHttp = url && way === 'http';
  return (
    <>
      {url && <Select label="The client connects" options={WAYS} value={way} onChange={setWay} />}
      <Copyable label="Configuration for an MCP client">
        {configuration(
          overHttp
            ? { type: 'http', url: `${url}/mcp`, headers }
            : { command: cli.command, args: [...cli.args, 'mcp'], env },
        )}
      </Copyable>
      <p className="muted">The client can connect while Sallyport is open and signed in.</p>
    </>
  );
}
