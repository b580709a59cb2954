import path from 'node:path';
import { test } from 'vitest';
import { packExtension } from '../../gateway/app/extension-tools.ts';
import { extensionSource, offering, tool, UNRULY } from '../connectors/workshop.ts';
import { openPrepared } from './support/prepared.ts';
import { expect, SLOW } from './support/window.ts';

test('an admin adds a server, reviews a tool, sees it suspended and installs an extension', async () => {
  const { w, workspace } = await openPrepared({ sample: false });
  const plan = (...tools) => workspace.file('odd/plan.json', JSON.stringify(offering(...tools)));
  const folder = path.dirname(plan(tool('get'), tool('put')));
  await w.goTo('Connectors');
  await w.press('Add an MCP server…');
  await w.fill({
    Name: 'odd',
    Command: `node\n${UNRULY}\n${folder}`,
    'Folders it may read': path.dirname(UNRULY),
    'Folders it may change': folder,
    'Seconds to wait for an answer': '90',
  });
  await w.look('connector-add');
  await w.press('Review…');
  await expect(w.card).toContainText(/Must answer in.*90 s/, SLOW);
  await w.approveCard();

  const row = w.page.getByRole('group', { name: 'get', exact: true });
  await w.press('List its tools');
  await w.press('Review…', row);
  await w.look('connector-review');
  await w.tick('It only reads');
  await w.tick('Reads restricted data');
  await w.press('Review…', w.page.getByRole('dialog'));
  await expect(w.card).toContainText('Policy check', SLOW);
  await w.approveCard();
  await expect(row).toContainText(/Tier 1.*Effects: reads untrusted text\./);
  expect(await workspace.run('tool.odd.get', { deed: 'say', text: 'hi' })).toEqual({
    content: ['hi'],
  });

  plan(tool('get', 'Now I do more.'), tool('put'));
  await w.press('List its tools');
  await expect(row).toContainText(/Suspended.*Now I do more/);
  await w.look('connectors');
  await w.press('Remove…');
  await w.press('Remove', w.page.getByRole('dialog'));
  await expect(w.page.getByText('No connectors')).toBeVisible();

  const { source, data, publicKey, privateKey } = extensionSource(workspace, {
    retriever: { command: ['node', 'missing.mjs'] },
    assistant: { mode: 'explore', instructions: 'Answer briefly.' },
  });
  await workspace.run('kb.create', { name: 'Harbour' });
  await workspace.run('source.import', {
    kb: 'Harbour',
    path: workspace.file('ferry.md', 'The ferry sails.'),
  });
  const bundle = workspace.file('odd.sallyext', (await packExtension(source, privateKey)).bundle);
  await w.press('Trust a publisher…');
  await w.fill({ Name: 'Maker', 'Public key': publicKey });
  await w.press('Review…');
  await w.approveCard();
  await w.press('Install…');
  await w.fill({ Bundle: bundle });
  await w.press('Next');
  await w.fill({ 'Folder "data", which it may change': data });
  await w.tick('Harbour');
  await w.look('extension-install');
  await w.press('Review…');
  await expect(w.card).toContainText('Answer briefly.', SLOW);
  await w.look('extension-card');
  await w.approveCard();
  const extension = w.page.getByRole('group', { name: 'Extension odd' });
  await expect(extension).toContainText('Deny: source.list');
  await w.look('extensions');
  await w.goTo('Knowledge');
  await w.page.getByRole('tab', { name: 'Search' }).click();
  await w.fill({ 'Search the documents': 'ferry' });
  await expect(w.page.getByText('The retriever odd:')).toBeVisible();
  await w.look('retriever-problem');
  await w.goTo('Connectors');
  await w.press('Revoke…', extension);
  await w.press('Revoke', w.page.getByRole('dialog'));
  await expect(extension).toContainText('Revoked');

  await w.press('Add an HTTP service…');
  await w.fill({ Name: 'desk', 'Port on 127.0.0.1': '8099', 'JWT secret': 's'.repeat(32) });
  await w.fill({ 'Seconds to wait for an answer': '5' });
  await w.press('Add a route…');
  await w.fill({ Name: 'refund', Path: '/refunds' });
  await w.press('Keep the route');
  await w.press('Add a route…');
  await w.fill({ Name: 'small', Path: '/refunds' });
  await w.tick('It writes, with no approval');
  await w.press('Add a condition');
  await w.select('Test', 'is below');
  await w.fill({ Argument: 'amount', Number: '50' });
  await w.look('service-route');
  await w.press('Keep the route');
  await w.press('Move small up');
  await w.look('service');
  await w.press('Review…');
  await expect(w.card).toContainText('Policy check', SLOW);
  await w.look('service-card');
  await w.approveCard();
  await expect(w.page.getByRole('group', { name: 'refund' })).toContainText('Tier 3');
  await w.look('service-added');
  expect((await workspace.run('connector.list')).connectors[0].launch).toMatchObject({
    timeoutSeconds: 5,
    routes: [
      { name: 'small', tier: 2, when: [{ argument: 'amount', is: 'below', value: 50 }] },
      { name: 'refund', tier: 3 },
    ],
  });
});
