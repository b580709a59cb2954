import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished, test } from 'vitest';
import { freePort } from '../support/free-port.ts';
import { kb, openPrepared } from './support/prepared.ts';
import { expect } from './support/window.ts';

test('the configurations that the window shows connect MCP clients, on stdio and over HTTP', async () => {
  const { w } = await openPrepared();
  await w.goTo('Sessions');
  await w.press('New key…');
  await expect(w.page.getByText(/may leave the machine/)).toBeVisible();
  await w.fill({ Name: 'Editor' });
  await w.tick('Draft');
  await w.press('Make the key');
  const shown = await w.page.getByLabel('Configuration for an MCP client').textContent();
  await w.look('mcp-configuration');
  await w.press('Done');

  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport(JSON.parse(shown).mcpServers.sallyport));
  onTestFinished(() => client.close());
  const changes = [{ kind: 'rename_property', type: 'Vessels', property: 'Cars', to: 'Autos' }];
  const parked = await client.callTool({ name: 'ontology_correct', arguments: { kb, changes } });
  expect(parked.structuredContent.status).toBe('awaiting_approval');
  await w.goTo('Inbox');
  await expect(w.page.getByText('Rename Cars on Vessels to Autos.').first()).toBeVisible();

  const port = await freePort();
  await w.goTo('Sessions');
  await expect(w.page.getByLabel('Timeline')).toContainText('ontology.correct');
  await w.look('key-transcript');
  await w.press('HTTP listener: off…');
  await w.fill({ Port: String(port) });
  await w.look('listener-off');
  await w.press('Switch it on…');
  await w.approveCard();
  await expect(w.page.getByLabel('It is listening at')).toHaveText(`http://127.0.0.1:${port}`);
  await w.look('listener-on');
  await w.press('Close');
  await w.press('New key…');
  await w.fill({ Name: 'Over HTTP' });
  await w.press('Make the key');
  const overHttp = await w.page.getByLabel('Configuration for an MCP client').textContent();
  await w.look('mcp-configuration-http');
  await w.press('Done');

  const { url, headers } = JSON.parse(overHttp).mcpServers.sallyport;
  const second = new Client({ name: 'test', version: '1' });
  await second.connect(
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
  );
  onTestFinished(() => second.close());
  const read = () => second.callTool({ name: 'ontology_get', arguments: { kb } });
  expect((await read()).structuredContent.status).toBe('executed');
  await w.press('HTTP listener: on…');
  await w.press('Switch it off');
  await expect(w.page.getByText('It is off.')).toBeVisible();
  await expect(read()).rejects.toThrow();
});
