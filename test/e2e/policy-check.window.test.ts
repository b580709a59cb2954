import { test } from 'vitest';
import { kb, openPrepared } from './support/prepared.ts';
import { expect, SLOW } from './support/window.ts';

const WORLD = `systems:
  mail: { outside: true }
resources:
  outbox: { system: mail, draft: true }
operations:
  mail.send: { system: mail, tier: 2, writes: [outbox] }
invariants:
  Main never changes:
    forbids: [live_changed]
`;

test('an admin checks a policy, sees and replays a trace, and drafts an allow list', async () => {
  const { w, workspace } = await openPrepared({
    async prepare(workspace) {
      const agent = await workspace.agent(kb);
      await agent.run('source.list', { kb });
      await agent.settled(await agent.call('source.withdraw', { kb, source: 'Repairs.csv' }));
    },
  });
  const invariants = w.page.getByRole('list', { name: 'Invariants' });
  await w.goTo('Policy');
  await w.page.getByRole('tab', { name: 'Check' }).click();
  await w.press('Check');
  await expect(invariants.getByText('Holds', { exact: true })).toHaveCount(4, SLOW);

  await w.fill({ World: 'invariants:\n  a: 3' });
  await expect(invariants).toBeHidden();
  await w.press('Check');
  await expect(w.alert).toContainText('world:2', SLOW);

  await w.fill({ World: '# Ours\n' });
  await w.press('Add from files…');
  await w.tick('A GitHub token');
  await w.answerFileDialog(workspace.file('headers.txt', 'X-OAuth-Scopes: gist, made_up\n'));
  await w.press('Choose…');
  await w.look('policy-import');
  await w.press('Add');
  await expect(w.page.getByText('with 1 thing not understood')).toBeVisible();
  await expect(w.page.getByLabel('World')).toHaveValue(/# Ours[^]*github\.gists[^]*made_up/);

  await w.fill({ World: WORLD });
  await w.press('Check');
  const leak = w.page.getByRole('list', { name: 'Trace' }).first();
  await expect(leak).toContainText(/reads restricted data.*mail\.send.*writes outside/, SLOW);
  await w.press('Replay on a scratch gate');
  await expect(invariants).toContainText('let every step through', SLOW);
  await w.look('policy-check');

  await w.press('Keep for cards…');
  await expect(w.card).toContainText('"Main never changes" does not hold', SLOW);
  await w.approveCard();

  await w.press('Draft from history');
  await expect(w.page.getByText('Drafted from 1 call.')).toBeVisible(SLOW);
  await w.press('Review…');
  const different = w.card.getByRole('table', { name: 'Calls that would be decided differently' });
  await expect(different).toContainText(/source\.withdraw.*waits for a person.*denied/, SLOW);
  await expect(w.card.getByText('Holds', { exact: true })).toHaveCount(5);
  await different.scrollIntoViewIfNeeded();
  await w.look('policy-card');
});
