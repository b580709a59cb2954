import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, test } from 'vitest';
import { ensureStarterModel } from '../../../scripts/setup/starter-model.ts';
import { ADMIN } from '../../support/workspace.ts';
import { verifierOn } from './verifier.ts';
import { expect, openWindow, SLOW } from './window.ts';

const PERSON = { ...ADMIN, name: 'Ada' };

/** The six steps of the main job, in the real window with the real model. With no `folder`, on the sample. */
export function mainJob({ folder, type, rows, value, approved, rejected }) {
  const scratch = mkdtempSync(path.join(tmpdir(), 'sallyport-window-'));
  const file = (name: string) => path.join(scratch, name);
  const shot = (name: string) => `${folder ? 'folder' : 'sample'}-${name}`;
  let w;
  let model;
  let fingerprint;

  const header = (name: string) => w.page.getByRole('columnheader', { name, exact: true });
  const drawer = () => w.page.getByRole('complementary', { name: 'Agent' });
  const inboxCard = () => w.page.getByRole('main').getByRole('article');

  async function showTable() {
    await w.goTo('Knowledge');
    await w.page.getByRole('option', { name: new RegExp(`^${type} `) }).click();
    await expect(w.page.getByRole('grid', { name: type })).toBeVisible();
  }

  async function askToRename({ from, to }) {
    if (await drawer().isHidden()) await w.menu('drawer');
    await w.fill({ 'Message to the agent': `rename ${from} on ${type} to ${to}` });
    await w.page.keyboard.press('Enter');
    await expect(w.button('Review the card')).toBeVisible(SLOW);
  }

  beforeAll(async () => {
    model = await ensureStarterModel();
    w = await openWindow(scratch, { size: [1360, 760] });
  });
  afterAll(async () => {
    await w?.close();
    rmSync(scratch, { recursive: true, force: true });
  });

  test('1. the first run makes a workspace, adds a model and switches the agent on', async () => {
    await expect(w.button(/^I only want to verify a register/)).toBeVisible();
    await w.look(shot('welcome'));
    await w.press(/^Set up a workspace/);
    await w.fill({
      Name: PERSON.name,
      Passphrase: PERSON.passphrase,
      'Repeat the passphrase': 'a slip',
    });
    await w.press('Continue');
    await expect(w.page.getByText('The two passphrases differ.')).toBeVisible();
    await w.look(shot('admin'));
    await w.fill({ 'Repeat the passphrase': PERSON.passphrase });
    await w.press('Continue');
    await w.press('Create the workspace');

    await expect(w.page.getByLabel('Recovery code', { exact: true })).toHaveText(/\w{4}/, SLOW);
    fingerprint = await w.page.getByLabel('Key fingerprint').textContent();
    await w.look(shot('recovery'));
    await w.tick('I have put the recovery code');
    await w.press('Continue');

    writeFileSync(file('notes.gguf'), 'These are notes, and no model at all.');
    await w.answerFileDialog(file('notes.gguf'));
    await w.press(/^Choose a GGUF file/);
    await expect(w.alert).toContainText(/notes\.gguf.*GGUF/, SLOW);
    await w.look(shot('model'));
    await w.answerFileDialog(model);
    await w.press(folder ? /^Choose a GGUF file/ : /^Use the starter model/);
    await expect(w.card).toContainText(path.basename(model, '.gguf'), SLOW);
    await w.look(shot('model-card'));
    await w.approveCard();
    await w.press('Switch the agent on');
    await w.approveCard();
  });

  test('2. a folder of CSV files is imported, and its tables can be browsed', async () => {
    if (folder) await w.answerFileDialog(folder);
    await w.press(folder ? /^Import a folder/ : /^Use the sample/);
    await w.card.getByRole('list', { name: 'Files' }).getByText(`${type}.csv`).click(SLOW);
    await expect(w.card.getByRole('table', { name: `Columns of ${type}` })).toContainText(
      approved.from,
    );
    await w.look(shot('import-card'));
    await w.approveCard();
    await showTable();
    await expect(w.page.getByRole('gridcell', { name: value, exact: true })).toBeVisible();
    await expect(w.page.getByRole('grid')).toHaveAttribute('aria-rowcount', String(rows + 1));
    await w.look(shot('table'));
  });

  test('3. asked in the drawer, the model makes the call', async () => {
    await askToRename(approved);
    await expect(drawer()).toContainText('ontology.correct');
    await expect(drawer()).toContainText('0.5 of 250 credits');
  });

  test('4. the change waits on a card, main is unchanged, and the card survives a restart', async () => {
    await expect(header(approved.from)).toBeVisible();
    await w.goTo('Inbox');
    await expect(inboxCard()).toContainText('Asked by Ada’s agent');
    await expect(inboxCard().locator('del')).toHaveText(approved.from);
    await expect(inboxCard().locator('ins')).toHaveText(approved.to);
    await expect(inboxCard()).toContainText(/Self-approval.*policy\.selfApproval/);
    await expect(w.button('Approve')).toBeEnabled();
    await w.look(shot('drawer-and-card'));
    const digest = await inboxCard()
      .getByText(/^Manifest/)
      .textContent();

    await w.close();
    w = await openWindow(scratch);
    await w.signIn({ ...PERSON, passphrase: 'not the passphrase' });
    await expect(w.alert).toContainText(/passphrase/, SLOW);
    await w.look(shot('sign-in'));
    await w.signIn(PERSON);
    await showTable();
    await expect(header(approved.from)).toBeVisible();
    await w.goTo('Inbox');
    await expect(inboxCard()).toContainText(digest);
    await inboxCard().getByText('Exact call').click();
    const call = JSON.parse(await inboxCard().locator('pre').textContent());
    expect(call.input.changes).toEqual([
      { kind: 'rename_property', type, property: approved.from, to: approved.to },
    ]);
  });

  test('5. approved, it runs once; rejected, nothing changes and the agent is told why', async () => {
    await w.button('Approve').dblclick();
    await expect(inboxCard()).toContainText('Approved by Ada', SLOW);
    await showTable();
    await expect(header(approved.to)).toBeVisible();
    await expect(header(approved.from)).toBeHidden();

    await askToRename(rejected);
    await w.press('Review the card');
    await w.press('Reject…');
    await w.fill({ Reason: 'Our reports use the old name' });
    await w.press('Reject');
    await expect(drawer()).toContainText(/The agent was told.*Our reports use the old name/, SLOW);
    await expect(drawer().getByRole('log')).toHaveAttribute('aria-busy', 'false', SLOW);
    await expect(header(rejected.from)).toBeVisible();
    await w.look(shot('rejected'));
    await w.menu('drawer');

    await w.goTo('History');
    const renames = w.page
      .getByRole('listbox', { name: 'Actions' })
      .getByRole('option', { name: new RegExp(`Rename.*${approved.from}`, 'i') });
    await expect(renames).toHaveCount(1);
    await expect(renames).toContainText('Done');
  });

  test('6. the exported register verifies by both keys, and not once a value is changed', async () => {
    await w.goTo('Sessions');
    await w.page.getByRole('listbox', { name: 'Sessions' }).getByRole('option').last().click();
    await w.answerFileDialog(file('register.json'));
    await w.press('Export the register…');
    await expect(w.page.getByText('Saved the register')).toBeVisible();
    await w.look(shot('sessions'));
    const exported = JSON.parse(readFileSync(file('register.json'), 'utf8'));
    expect(JSON.stringify(exported.register)).toContain('ontology.correct');

    await w.goTo('Audit');
    await w.page.getByRole('tab', { name: 'Keys' }).click();
    await expect(w.page.getByLabel('Fingerprint')).toHaveText(fingerprint);
    for (const [button, name] of [
      ['Save the public key…', 'public.pem'],
      ['Save the HMAC key…', 'hmac.key'],
    ]) {
      await w.answerFileDialog(file(name));
      await w.press(button);
      await expect(w.page.getByText(`Saved the key as ${file(name)}`)).toBeVisible();
    }

    await w.goTo('Verify');
    const verifier = verifierOn(w.page);
    await verifier.choose('Choose files…', file('register.json'));
    await expect(verifier.verdict).toContainText(new RegExp(`^Not verified.*${fingerprint}`));
    await verifier.choose('HMAC key…', file('hmac.key'));
    await expect(verifier.verdict).toContainText(/^Verified/);
    await w.press('Remove hmac.key');
    await verifier.choose('Public key…', file('public.pem'));
    await expect(verifier.verdict).toContainText(/^Verified/);
    await w.look(shot('verified'));

    exported.register.summary.approvals += 1;
    writeFileSync(file('changed.json'), JSON.stringify(exported));
    await verifier.choose('Choose files…', file('changed.json'));
    await expect(verifier.verdict).toContainText(/^Not verified.*summary/);
  });
}
