import { Copyable } from '../components/copyable.tsx';
import { useSupplied } from '../gateway/use-supplied.ts';
import { useWindowState } from '../gateway/window-state.ts';

/** What to paste into an MCP client, so that it reaches this workspace with this key. */
export function McpConfiguration({ sessionKey }: { sessionKey: string }) {
  const cli = useSupplied()?.cli;
  const home = useWindowState((state) => state.window?.home);
  if (!cli) return null;
  const env = { SALLYPORT_HOME: home, SALLYPORT_KEY: sessionKey };
  const sallyport = { command: cli.command, args: [...cli.args, 'mcp'], env };
  return (
    <>
      <Copyable label="Configuration for an MCP client">
        {JSON.stringify({ mcpServers: { sallyport } }, null, 2)}
      </Copyable>
      <p className="muted">The client can connect while Sallyport is open and signed in.</p>
    </>
  );
}
