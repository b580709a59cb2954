import { describe, expect, test } from 'vitest';
import { DAY_MS } from '../../gateway/contract/limits.ts';
import { movableClock } from '../support/workspace.ts';
import { link, rename, SHOP, useWorkspace } from './shop.ts';

const clock = movableClock();
const fixture = useWorkspace({ clock });
const TO_COMPANY = rename('Customers', 'Name', 'Company');
const fix = (Id, value) => ({
  kind: 'fix_object',
  type: 'Customers',
  object: { Id },
  property: 'Country',
  value,
});

async function branched() {
  const kb = await fixture.shop();
  await kb.run('branch.create', { name: 'b' });
  return kb;
}

test('fixes that are replayed together conflict one by one', async () => {
  const kb = await branched();
  await kb.draft('b', fix(1, 'A'), fix(2, 'B'), fix(1, 'C'), fix(3, 'D'), fix(4, 'E'));
  await kb.correct(fix(3, 'Main'));
  const path = fixture.file(
    'Customers.csv',
    `${SHOP['Customers.csv']}5,Elm,Peru,e@elm.example,none\n`,
  );
  await kb.run('source.import', { path, into: 'Customers', mode: 'replace' });
  expect(await kb.column('Customers', 'Country', { branch: 'b' })).toEqual([
    'C',
    'B',
    'D',
    'E',
    'Peru',
  ]);
  expect((await kb.run('branch.diff', { branch: 'b' })).conflicts).toHaveLength(1);
});

describe('a live change', () => {
  test('parks with a plain card, runs once approved, and is undone by a new version', async () => {
    const kb = await fixture.shop();
    const card = await kb.card(
      'ontology.correct',
      { changes: [TO_COMPANY] },
      { reason: 'clearer' },
    );
    expect(card).toMatchObject({
      status: 'awaiting_approval',
      commitClass: 'correction_apply_active',
    });
    expect(card.manifest.description).toBe('Rename Name on Customers to Company.');
    expect(card.manifest.preview.diff).toEqual([
      { subject: 'Name of property Customers.Name', before: 'Name', after: 'Company' },
    ]);
    expect(await kb.names('Customers')).toContain('Name');

    await fixture.approve(card);
    expect(await kb.column('Customers', 'Company', { limit: 1, offset: 1 })).toEqual([
      'Birch GmbH',
    ]);
    await fixture.undo(card);
    expect(await kb.names('Customers')).toContain('Name');
    const { versions } = await kb.run('ontology.history', { limit: 2 });
    expect(versions).toMatchObject([
      { version: 4, changes: ['Undo: Rename Name on Customers to Company'] },
      { version: 3, author: 'admin', approver: 'admin', reason: 'clearer' },
    ]);
  });

  test('is stale after a related change, and not after an unrelated one', async () => {
    const kb = await fixture.shop();
    const park = (change) => kb.card('ontology.correct', { changes: [change] });
    const trim = { kind: 'trim_values', type: 'Customers', property: 'Country' };
    const cards = [
      await park(TO_COMPANY),
      await park(rename('Customers', 'Name', 'Firm')),
      await park(trim),
      await park(fix(1, 'GB')),
    ];
    await kb.correct(
      rename('Customers', 'Id', 'Number'),
      rename('Customers', 'Number', 'Id'),
      rename('Orders', 'Code', 'Ref'),
    );
    const outcomes = [];
    for (const card of [cards[0], cards[1], cards[3], cards[2]])
      outcomes.push((await fixture.approve(card)).error?.code);
    expect(outcomes).toEqual([undefined, 'stale', undefined, 'stale']);
  });

  test('cannot be undone from under a later change to the same thing', async () => {
    const kb = await fixture.shop();
    const first = await fixture.approve(
      await kb.card('ontology.correct', { changes: [TO_COMPANY] }),
    );
    await kb.correct(rename('Customers', 'Company', 'Firm'));
    await expect(fixture.undo(first)).rejects.toThrow(/Undo the later changes first/);
  });

  test('to keys has a commit class of its own', async () => {
    const kb = await fixture.kb(SHOP);
    const changes = [{ kind: 'set_key', type: 'Customers', properties: ['Id'] }];
    expect((await kb.card('ontology.correct', { changes })).commitClass).toBe(
      'instance_keys_active',
    );
  });
});

describe('a branch', () => {
  test.each(['', 'main', 'MAIN', ' main', 'ｍａｉｎ', null])(
    'named %j never reaches main',
    async (branch) => {
      const kb = await fixture.kb({ 'T.csv': 'A\n1\n' });
      await expect(kb.draft(branch, rename('T', 'A', 'B'))).rejects.toMatchObject({
        code: 'invalid_input',
      });
      expect(await kb.names('T')).toEqual(['A']);
    },
  );

  test("leaves main's digest and answers as they were", async () => {
    const kb = await fixture.shop();
    const main = async () => [
      (await kb.run('kb.describe')).digest,
      await kb.run('ontology.get'),
      await kb.query('Customers'),
      await kb.query('Orders'),
    ];
    const before = await main();
    await kb.run('branch.create', { name: 'b' });
    const drafted = await kb.card('ontology.correct', {
      branch: 'b',
      changes: [
        TO_COMPANY,
        fix(2, 'DE'),
        { kind: 'merge_objects', type: 'Customers', keep: { Id: 1 }, duplicates: [{ Id: 4 }] },
      ],
    });
    expect(drafted).toMatchObject({ status: 'executed', tier: 2 });
    expect(await kb.column('Customers', 'Country', { branch: 'b' })).toEqual([
      'UK',
      'DE',
      'France',
    ]);
    await kb.card('branch.promote', { branch: 'b' }, { dryRun: true });
    expect(await main()).toEqual(before);
    await kb.run('branch.promote', { branch: 'b' });
    expect((await main())[0]).not.toBe(before[0]);
    expect(await kb.column('Customers', 'Country')).toEqual(['UK', 'DE', 'France']);
    expect((await kb.run('branch.list')).branches).toEqual([]);
  });

  test('shows its diff, and rebases over unrelated changes', async () => {
    const kb = await branched();
    await kb.draft('b', TO_COMPANY, fix(1, 'GB'));
    await kb.correct(
      { kind: 'rename_type', type: 'Customers', to: 'Clients' },
      { ...fix(2, 'DE'), type: 'Clients' },
    );
    expect(await kb.run('branch.diff', { branch: 'b' })).toMatchObject({
      conflicts: [],
      diff: [
        { before: 'Name', after: 'Company' },
        { after: '1 value changed', samples: [{ object: '1', before: 'UK', after: 'GB' }] },
      ],
    });
    await kb.run('branch.promote', { branch: 'b' });
    expect(await kb.column('Clients', 'Country')).toEqual(['GB', 'DE', 'France', null]);
  });

  test.each([
    ['keep_main', 'Firm', 'England'],
    ['keep_branch', 'Company', 'GB'],
  ])('names each conflict, and %s settles them', async (onConflict, name, country) => {
    const kb = await branched();
    await kb.draft('b', TO_COMPANY, fix(1, 'GB'), rename('Orders', 'Code', 'Ref'));
    await kb.correct(rename('Customers', 'Name', 'Firm'), fix(1, 'England'));
    await expect(kb.run('branch.promote', { branch: 'b' })).rejects.toThrow(
      /Rename Name on Customers to Company: .*Fix Country on one object/,
    );
    await kb.run('branch.promote', { branch: 'b', onConflict });
    expect((await kb.query('Customers')).rows[0]).toMatchObject({
      [name]: 'Alder  Ltd',
      Country: country,
    });
    expect(await kb.names('Orders')).toContain('Ref');
  });

  test('that is written to after its card was made does not promote unseen', async () => {
    const kb = await branched();
    await kb.draft('b', TO_COMPANY);
    const card = await kb.card('branch.promote', { branch: 'b' });
    await kb.draft('b', fix(1, 'GB'));
    expect((await fixture.approve(card)).error.code).toBe('stale');
  });

  test('has drafts that can be undone, and a discard that can be too', async () => {
    const kb = await branched();
    await kb.draft('b', TO_COMPANY);
    await fixture.undo(await kb.card('ontology.correct', { branch: 'b', changes: [fix(1, 'GB')] }));
    await fixture.undo(await kb.card('branch.discard', { branch: 'b' }));
    expect((await kb.run('branch.diff', { branch: 'b' })).changes).toEqual([
      'Rename Name on Customers to Company',
    ]);
  });
});

describe('a plan', () => {
  const plan = (kb, steps) =>
    fixture.workspace.call('plan.submit', {
      steps: steps.map(([operation, input]) => ({ operation, input: { kb: kb.kb, ...input } })),
    });

  test('is previewed step upon step, and runs and is undone as a whole', async () => {
    const kb = await fixture.kb();
    const card = await plan(kb, [
      ['source.import', { path: fixture.folder(SHOP) }],
      ['branch.create', { name: 'b' }],
      [
        'ontology.correct',
        {
          branch: 'b',
          changes: [TO_COMPANY, fix(1, 'GB'), link('Orders', 'Customer', 'Customers', 'Id')],
        },
      ],
      ['branch.promote', { branch: 'b' }],
    ]);
    expect(await kb.run('kb.describe')).toMatchObject({ types: [], branches: [] });
    expect((await fixture.approve(card)).status).toBe('executed');
    expect(await kb.column('Orders', 'Customers.Country')).toEqual(['GB', 'GB', 'Germany', null]);
    await fixture.undo(card);
    expect(await kb.run('kb.describe')).toMatchObject({ types: [], branches: [] });
  });

  test('keeps nothing when a later step fails', async () => {
    const kb = await fixture.shop();
    const { error } = await plan(kb, [
      ['branch.create', { name: 'b' }],
      ['ontology.correct', { branch: 'b', changes: [rename('Customers', 'Nmae', 'X')] }],
    ]);
    expect(error.message).toMatch(/no property "Nmae"/);
    expect((await kb.run('branch.list')).branches).toEqual([]);
  });
});

test('five branches live at most, for 30 days, with a warning first', async () => {
  const kb = await fixture.shop();
  for (const name of 'abcde') await kb.run('branch.create', { name });
  await expect(kb.run('branch.create', { name: 'f' })).rejects.toThrow(/at most 5/);
  expect((await kb.run('branch.list')).branches[0].warning).toBeUndefined();
  clock.move(27 * DAY_MS);
  await fixture.workspace.restart();
  expect((await kb.run('branch.list')).branches[0].warning).toMatch(/within 3 days/);
  clock.move(4 * DAY_MS);
  await fixture.workspace.restart();
  await expect(kb.query('Orders', { branch: 'a' })).rejects.toThrow(/expired|no branch/);
  await kb.run('branch.create', { name: 'f' });
});
