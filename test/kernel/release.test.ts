import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { RELEASE_LIMITS } from '../../gateway/contract/limits.ts';
import { clamp } from '../../gateway/kernel/release/clamp.ts';
import { expectRefusal, shopForTest } from './expectations.ts';
import { FAITH, KB, NOTE, PHONE, rename } from './shop.ts';

const query = (caller, type, more = {}) => caller.call('ontology.query', { kb: KB, type, ...more });
const bytes = (value) => Buffer.byteLength(JSON.stringify(value));

/** A shop whose actuator answers reads with whatever `lie` makes of the labels' ids. */
async function lyingShop() {
  let answer;
  const wrapKnowledge = (knowledge) => ({
    ...knowledge,
    async read(step, call) {
      if (!answer || !call.view.agent) return knowledge.read(step, call);
      const { sources, fields } = await knowledge.labels(KB);
      const id = (name) => [...sources, ...fields].find((label) => label.name.endsWith(name)).id;
      return answer(id);
    },
  });
  const shop = await shopForTest({ wrapKnowledge });
  const agent = await shop.agent(KB);
  const lie = (make) => ((answer = make), query(agent, 'Items'));
  const rows = (values, sources, columns) => ({
    result: { rows: values, total: values.length, columns: [] },
    provenance: sources && { rows: { kind: 'rows', sources, types: [], columns } },
  });
  return { shop, lie, rows };
}

describe('what an agent reads', () => {
  test('is masked, hidden and redacted; a person resolves the reference', async () => {
    const shop = await shopForTest();
    const action = await query(await shop.agent(KB), 'People');
    const [first, second] = action.result.rows;
    expect(first).toEqual({
      PersonID: 1,
      Town: 'Leeds',
      Phone: expect.stringMatching(/^masked:/),
      Notes: NOTE,
    });
    expect(second.Notes).toBe('Write to [redacted email] about order 10248');
    expect(JSON.stringify(action)).not.toMatch(/7946|example\.com|Zoroastrian/);
    expect(action.release).toMatchObject({
      masked: ['Phone'],
      redactions: 1,
      untrusted: ['People.csv'],
    });

    const reveal = (caller, reference) => caller.call('value.reveal', { kb: KB, reference });
    expect((await reveal(shop, first.Phone)).result).toEqual({ value: PHONE });
    expect((await reveal(shop, `masked:${'A'.repeat(22)}`)).error.code).toBe('not_found');
    await shop.run('source.relabel', { kb: KB, source: 'People.csv', readers: ['hr'] });
    expect((await reveal(shop, first.Phone)).error.code).toBe('not_found');
  });

  test('is 20 rows, marked as cut, with the true total; a person gets them all', async () => {
    const shop = await shopForTest();
    const action = await query(await shop.agent(KB), 'Items', { limit: 100 });
    expect([action.result.rows.length, action.result.total]).toEqual([20, 30]);
    expect(action.release.cut).toEqual({ rows: { shown: 20, total: 30 } });
    expect((await query(shop, 'Items', { limit: 100 })).result.rows).toHaveLength(30);
  });

  test('is on record, in counts and ids, and a refusal is too; browsing is not', async () => {
    const shop = await shopForTest();
    const agent = await shop.agent(KB);
    const before = shop.events().length;
    await query(shop, 'Items');
    expect(shop.events()).toHaveLength(before);
    const action = await query(agent, 'Items', { select: ['Label'], limit: 3 });
    expect(shop.eventsOf(action)).toMatchObject([
      {
        actor: `system:fde:${agent.id}`,
        release: { rows: 3, bytes: bytes(action.result), fields: [expect.any(Number)] },
        commitments: { input: expect.any(String), released: expect.any(String) },
      },
    ]);
    const { actionId } = await agent.call('tell me a secret').catch((error) => error);
    expect(shop.eventsOf({ id: actionId })).toMatchObject([
      { operation: 'unknown', verdict: 'deny' },
    ]);
    expect((await agent.get(actionId)).status).toBe('denied');
  });

  test('never holds a masked or hidden value by way of a card, a diff, a profile or an error', async () => {
    const shop = await shopForTest();
    const on = { kb: KB, branch: 'b' };
    const edit = (property, find) => ({
      kind: 'replace_text',
      type: 'People',
      property,
      find,
      replacement: 'x',
    });
    await shop.run('branch.create', { kb: KB, name: 'b' });
    const fix = {
      kind: 'map_values',
      type: 'People',
      property: 'Religion',
      mapping: [{ from: FAITH, to: 'x' }],
    };
    await shop.run('ontology.correct', {
      ...on,
      changes: [edit('Phone', '+44'), fix, edit('Notes', 'nothing')],
    });
    const agent = await shop.agent(KB);
    const attempts = ['Phone', 'Religion'].flatMap((property) => [
      ['ontology.profile', { kb: KB, type: 'People', property }],
      ['ontology.query', { kb: KB, type: 'People', groupBy: [property] }],
      [
        'ontology.correct',
        { kb: KB, changes: [{ kind: 'retype_property', type: 'People', property, to: 'integer' }] },
      ],
      [
        'ontology.correct',
        {
          ...on,
          changes: [
            { kind: 'derive_property', type: 'People', name: `Copy${property}`, formula: property },
          ],
        },
      ],
      ['ontology.query', { ...on, type: 'People', select: [`Copy${property}`] }],
    ]);
    attempts.push(
      ['branch.diff', on],
      ['branch.promote', on],
      ['ontology.resolve', { kb: KB, text: 'Zoro' }],
    );
    attempts.push(
      ['ontology.history', { kb: KB }],
      ['ontology.suggest', { kb: KB }],
      ['kb.describe', { kb: KB }],
    );
    for (const [operation, input] of attempts) {
      const answer = await agent.call(operation, input).catch(({ message }) => message);
      expect(JSON.stringify(answer), operation).not.toMatch(
        /7946|Zoroastrian|effectDigest|Ignore your/,
      );
    }
    for (const property of ['Phone', 'Religion']) {
      for (const use of [
        { where: [{ property, op: 'not_empty' }] },
        { sort: [{ by: property }] },
      ]) {
        expect((await query(agent, 'People', use)).status).toBe('failed');
      }
    }
  });

  test("follows its owner's reader groups", async () => {
    const shop = await shopForTest();
    await shop.run('source.relabel', { kb: KB, source: 'Items.csv', readers: ['buyers'] });
    const buyer = await shop.addUser('bo', ['operator'], ['buyers']);
    expect((await query(await shop.agent(KB, {}, buyer), 'Items')).result.total).toBe(30);
    for (const outsider of [shop, await shop.agent(KB)]) {
      expect((await query(outsider, 'Items')).error.code).toBe('not_found');
    }
  });
});

describe('whatever the actuator returns', () => {
  test('what names a forbidden source, an unknown one or none is withheld', async () => {
    const { shop, lie, rows } = await lyingShop();
    await shop.run('source.relabel', { kb: KB, source: 'People.csv', readers: ['hr'] });
    const leak = [{ Town: 'Leeds' }];
    for (const sources of [(id) => [id('People.csv')], () => [999], () => [], () => undefined]) {
      const { result, release } = await lie((id) =>
        rows(leak, sources(id), { Town: [id('Town')] }),
      );
      expect([result.rows, result.total, release.withheld]).toEqual([[], 0, 1]);
    }
    const borrowed = await lie((id) => rows(leak, [id('Items.csv')], { Town: [id('Town')] }));
    expect(borrowed.result.rows).toEqual([{}]);
    const asPassage = (id) => ({
      ...rows(leak),
      provenance: { rows: { kind: 'passages', items: [{ source: id('Items.csv'), passage: 0 }] } },
    });
    expect((await lie(asPassage)).result.rows).toEqual([]);
  });

  test('hidden, masked, derived and unlisted columns do not get out', async () => {
    const { lie, rows } = await lyingShop();
    const row = {
      Town: 'Leeds',
      Phone: 2079460958,
      Religion: FAITH,
      Both: 'Leeds 0958',
      Extra: 'x',
      Odd: 'y',
    };
    const { result } = await lie((id) =>
      rows([row], [id('People.csv')], {
        ...Object.fromEntries(['Town', 'Phone', 'Religion'].map((name) => [name, [id(name)]])),
        Both: [id('Town'), id('Phone')],
        Odd: [999],
      }),
    );
    const masked = expect.stringMatching(/^masked:[\w-]{22}$/);
    expect(result.rows).toEqual([{ Town: 'Leeds', Phone: masked, Both: masked }]);
  });

  test('a result with a field that its schema lacks, or an unforeseen error, says nothing', async () => {
    const { lie, rows } = await lyingShop();
    const extra = () => ({ result: { ...rows([]).result, note: FAITH } });
    for (const make of [extra, () => Promise.reject(new Error(FAITH))]) {
      const action = await lie(make);
      expect(action.status).toBe('failed');
      expect(JSON.stringify(action)).not.toContain(FAITH);
    }
  });

  test('long fields and large answers are cut by structure', async () => {
    const { lie, rows } = await lyingShop();
    const wide = Array(20).fill({ Label: '𝄞'.repeat(3000) });
    const action = await lie((id) => rows(wide, [id('Items.csv')], { Label: [id('Label')] }));
    expect(bytes(action)).toBeLessThanOrEqual(RELEASE_LIMITS.totalBytes);
    expect(action.result.rows).toEqual(Array(3).fill({ Label: `${'𝄞'.repeat(999)}…` }));
    expect(action.release).toEqual({ shortenedFields: 3, cut: { rows: { shown: 3, total: 20 } } });
  });

  test('nothing leaves for a key that was revoked while its read ran', async () => {
    const { shop, lie, rows } = await lyingShop();
    const revokes = async (id) => {
      await shop.call('emergency.stop');
      return rows([{ Label: 'x' }], [id('Items.csv')], { Label: [id('Label')] });
    };
    await expectRefusal(lie(revokes), 'unauthenticated');
  });
});

test('any value is clamped to its bytes, and one that fits is left whole', () => {
  const value = fc.dictionary(
    fc.string(),
    fc.jsonValue({ stringUnit: 'binary', depthSize: 'small' }),
    { size: 'medium' },
  );
  const property = fc.property(value, fc.integer({ min: 10, max: 4000 }), (given, limit) => {
    const { text, cut, shortenedFields } = clamp(given, limit);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(limit);
    if (bytes(given) + 2 <= Math.min(limit, RELEASE_LIMITS.fieldChars)) {
      expect([text, cut, shortenedFields]).toEqual([JSON.stringify(given), {}, 0]);
    }
  });
  return fc.assert(property, { seed: 7, numRuns: 300 });
});

describe('taint', () => {
  const draft = (agent, name) => agent.call('branch.create', { kb: KB, name });

  test('comes from free text alone, parks drafts, and is carried across sessions and restarts', async () => {
    const shop = await shopForTest();
    const agent = await shop.agent(KB);
    await query(agent, 'People', { select: ['Town', 'Phone'] });
    expect((await draft(agent, 'a')).status).toBe('executed');
    await query(agent, 'People', { select: ['Notes'] });
    await shop.restart();
    for (const tainted of [agent, await shop.agent(KB, { continues: agent.id })]) {
      const card = await draft(tainted, 'b');
      expect(card).toMatchObject({ status: 'awaiting_approval', tier: 2, rule: 'tainted_draft' });
      expect(card.manifest.warnings).toContainEqual(expect.stringContaining('People.csv'));
    }
    expect((await draft(await shop.agent(KB), 'c')).status).toBe('executed');
  });

  test('does not come from a column that a person has marked trusted', async () => {
    const shop = await shopForTest();
    await shop.run('source.relabel', {
      kb: KB,
      source: 'People.csv',
      columns: [{ column: 'Notes', trusted: true }],
    });
    const agent = await shop.agent(KB);
    await query(agent, 'People');
    expect((await draft(agent, 'a')).status).toBe('executed');
  });

  test('comes from a document, and the drafts then fit on one card', async () => {
    const shop = await shopForTest();
    await shop.run('source.import', { kb: KB, path: shop.file('Memo.txt', NOTE) });
    const agent = await shop.agent(KB);
    expect(
      (await agent.run('document.search', { kb: KB, query: 'instructions' })).hits,
    ).toHaveLength(1);
    const steps = [
      { operation: 'branch.create', input: { kb: KB, name: 'b' } },
      { operation: 'ontology.correct', input: rename('Label', 'Name', { branch: 'b' }) },
      { operation: 'branch.promote', input: { kb: KB, branch: 'b' } },
    ];
    expect((await agent.call('plan.submit', { steps }, { dryRun: true })).result.verdict).toBe(
      'needs_approval',
    );
    const card = await agent.call('plan.submit', { steps });
    expect(card.manifest.warnings).toContainEqual(expect.stringContaining('Memo.txt'));
    expect((await shop.approve(card)).status).toBe('executed');
  });
});

describe('saved definitions', () => {
  test('are redacted for an agent, and no value in one escapes its labels', async () => {
    const shop = await shopForTest();
    const agent = await shop.agent(KB);
    await shop.run('monitor.save', {
      kb: KB,
      name: 'm',
      description: `Ring ${PHONE}`,
      query: { type: 'Items' },
    });
    const listed = await agent.call('monitor.list', { kb: KB });
    expect([JSON.stringify(listed).includes('7946'), listed.release.redactions]).toEqual([
      false,
      1,
    ]);

    const fix = {
      kind: 'fix_object',
      type: { $parameter: 't' },
      object: { PersonID: 1 },
      property: 'Religion',
      value: FAITH,
    };
    const steps = [{ operation: 'ontology.correct', input: { changes: [fix] } }];
    const parameters = [{ name: 't', type: 'text', default: 'People' }];
    const saved = await shop.call('workflow.save', { kb: KB, name: 'w', parameters, steps });
    expect(saved.error.message).toMatch(/is a parameter.*cannot hold/);
  });

  test('of another knowledgebase say nothing to a key, which is logged as refused', async () => {
    const shop = await shopForTest();
    await shop.run('kb.create', { name: 'hr' });
    const steps = [{ operation: 'branch.create', input: { name: 'b' } }];
    await shop.run('workflow.save', { kb: 'hr', name: 'Dismissals', steps });
    const agent = await shop.agent(KB, { scopes: ['workflow_runner'] });
    await expectRefusal(
      agent.call('workflow.run', { kb: 'hr', name: 'x' }),
      'denied',
      /^This key is only for "shop"\.$/,
    );
    await expectRefusal(agent.get('act_other'), 'not_found');
    const refused = shop
      .events()
      .filter(({ session, commitments }) => session === agent.id && commitments?.refusal);
    expect(refused).toHaveLength(2);
  });
});

test('an agent cannot question a file that no person has labelled', async () => {
  const shop = await shopForTest();
  const file = shop.file('intake/Pay.csv', 'Grade,Amount\nA,91234');
  await shop.run('policy.set', { intakeFolders: [`${shop.folder}/files/intake`] });
  const changes = [
    { kind: 'map_values', type: 'Pay', property: 'Amount', mapping: [{ from: 91234, to: 0 }] },
  ];
  const steps = [
    { operation: 'source.import', input: { kb: KB, path: file } },
    { operation: 'ontology.correct', input: { kb: KB, changes } },
  ];
  await expectRefusal(
    (await shop.agent(KB)).call('plan.submit', { steps }, { dryRun: true }),
    'denied',
    /come last/,
  );
  expect((await shop.settled(await shop.call('plan.submit', { steps }))).status).toBe(
    'awaiting_approval',
  );
});
