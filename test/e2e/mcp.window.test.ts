import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished, test } from 'vitest';
import { kb, openPrepared } from './support/prepared.ts';
import { expect } from './support/window.ts';

test('the configuration that the window shows connects an MCP client to its inbox', async () => {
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
});
