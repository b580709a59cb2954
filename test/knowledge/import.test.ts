import { createHash } from 'node:crypto';
import { readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { importDetail } from '../../gateway/contract/knowledge/sources.ts';
import { rename, SHOP, useWorkspace } from './shop.ts';

const fixture = useWorkspace();

describe('knowledgebases', () => {
  test('a name is only text', async () => {
    const name = `../../x'; DROP TABLE kb; --`;
    expect(await fixture.workspace.run('kb.create', { name })).toEqual({ kb: name });
    const { kbs } = await fixture.workspace.run('kb.list');
    expect(kbs.map((kb) => kb.name)).toContain(name);
    expect(await fixture.workspace.run('source.list', { kb: name })).toEqual({
      sources: [],
      total: 0,
    });
  });

  test('a look-alike name is refused, and opens nothing', async () => {
    await fixture.workspace.run('kb.create', { name: 'Sales' });
    await expect(fixture.workspace.run('kb.create', { name: 'sales' })).rejects.toMatchObject({
      code: 'conflict',
    });
    await expect(fixture.workspace.run('source.list', { kb: 'sales' })).rejects.toMatchObject({
      code: 'not_found',
    });
  });
});

describe('importing', () => {
  test('the card shows hashes, types and labels, and nothing is live before approval', async () => {
    const kb = await fixture.kb();
    const card = await kb.card('source.import', { path: fixture.folder(SHOP) });
    expect(card.manifest.description).toBe('Import 3 files: Customers.csv, Lines.csv, Orders.csv.');
    const [customers] = importDetail.parse(card.manifest.preview.detail).files;
    expect(customers.sha256).toBe(createHash('sha256').update(SHOP['Customers.csv']).digest('hex'));
    expect(
      customers.tables[0].columns.map(({ name, type, visibility }) => [name, type, visibility]),
    ).toEqual([
      ['Id', 'integer', 'visible'],
      ['Name', 'text', 'visible'],
      ['Country', 'text', 'visible'],
      ['Email', 'text', 'masked'],
      ['Religion', 'text', 'hidden'],
    ]);
    expect((await kb.run('ontology.get')).types).toEqual([]);

    const { result } = await fixture.approve(card);
    expect(result.sources.map(({ name, status, rows }) => [name, status, rows])).toEqual([
      ['Customers.csv', 'ready', 4],
      ['Lines.csv', 'ready', 4],
      ['Orders.csv', 'ready', 4],
    ]);
    expect(await kb.query('Orders', { offset: 3 })).toMatchObject({
      rows: [{ OrderId: 13, Customer: 4, Placed: '2025-03-02', Freight: null, Code: '10' }],
      total: 4,
    });
  });

  test('the bytes approved are the bytes imported, also after a restart', async () => {
    const kb = await fixture.kb();
    const file = fixture.file('Notes.csv', 'Id,Text\n1,approved\n');
    const card = await kb.card('source.import', { path: file });
    writeFileSync(file, 'Id,Text\n1,swapped\n');
    await fixture.workspace.restart();
    await fixture.approve(card);
    expect(await kb.column('Notes', 'Text')).toEqual(['approved']);
  });

  test('a rejected import leaves no staged file', async () => {
    const kb = await fixture.kb();
    const { id } = await kb.card('source.import', { path: fixture.folder(SHOP) });
    const staging = path.join(fixture.workspace.home, 'knowledge', 'staging');
    expect(readdirSync(staging)).not.toEqual([]);
    await fixture.workspace.call('approval.reject', { id });
    await expect.poll(() => readdirSync(staging)).toEqual([]);
  });

  test('one bad file does not stop the rest, and links are not followed', async () => {
    const kb = await fixture.kb();
    const folder = fixture.folder({
      'a/Good.csv': 'A\n1\n',
      'Broken.csv': 'A,B\n"1,2\n3,4\n',
      'photo.png': 'x',
      '.DS_Store': 'x',
      'read me.md': '# Title\n\nWords.',
    });
    symlinkSync(fixture.file('Outside.csv', 'A\n1\n'), path.join(folder, 'Link.csv'));
    symlinkSync(fixture.folder(SHOP), path.join(folder, 'Linked folder'));
    await kb.run('source.import', { path: folder });
    const { sources } = await kb.run('source.list');
    expect(sources.map(({ name, kind, status, reason }) => [name, kind, status, reason])).toEqual([
      ['Good.csv', 'table', 'ready', undefined],
      ['Broken.csv', 'table', 'refused', expect.stringMatching(/quot/i)],
      ['Link.csv', 'table', 'refused', expect.stringContaining('link')],
      ['Linked folder', 'table', 'refused', expect.stringContaining('link')],
      ['photo.png', 'table', 'refused', expect.stringContaining('not supported')],
      ['read me.md', 'document', 'ready', undefined],
    ]);
  });

  test('a missing path, or a single bad file, fails with the cause', async () => {
    const kb = await fixture.kb();
    const file = fixture.file('Empty.csv', '');
    await expect(kb.run('source.import', { path: file })).rejects.toThrow(
      /Empty.csv cannot be imported.*empty/,
    );
    rmSync(file);
    await expect(kb.run('source.import', { path: file })).rejects.toThrow(/does not exist/);
  });

  test('awkward headers stay as typed', async () => {
    const kb = await fixture.kb({ 'T.csv': `__proto__,"a ""b"" [c].d",r,select\nx,1,2,3\n` });
    const { rows } = await kb.query('T');
    expect(Object.entries(rows[0])).toEqual([
      ['__proto__', 'x'],
      ['a "b" [c].d', 1],
      ['r', 2],
      ['select', 3],
    ]);
    expect(await kb.column('T', '[a "b" [c]].d] + r')).toEqual([3]);
  });

  test('looser labels are warned of, and have a commit class of their own', async () => {
    const kb = await fixture.kb();
    const path = fixture.folder(SHOP);
    const card = await kb.card('source.import', {
      path,
      columns: [{ column: 'Email', visibility: 'visible' }],
    });
    expect(card.commitClass).toBe('source_import_labelled');
    expect(card.manifest.warnings).toContain(
      'Looser label: Customers.Email would be visible to agents, not masked.',
    );
    await expect(
      kb.run('source.import', { path, columns: [{ column: 'Emial', visibility: 'hidden' }] }),
    ).rejects.toThrow(/Emial/);
  });

  test('an import can be undone, and then made again', async () => {
    const kb = await fixture.kb();
    const path = fixture.folder(SHOP);
    await fixture.undo(await fixture.approve(await kb.card('source.import', { path })));
    expect(await kb.run('kb.describe')).toMatchObject({ types: [], version: 2 });
    expect((await kb.run('source.list')).sources).toEqual([]);
    await kb.run('source.import', { path });
    await expect(kb.run('source.import', { path })).rejects.toThrow(/already been imported/);
  });
});

describe("next week's file", () => {
  const WEEK_1 = 'Id,Town,Stock\n1,Leeds,5\n2,York,6\n3,Hull,7\n';
  const WEEK_2 = 'Id,Town,Stock\n2,York,6\n3,Hull,70\n4,Bath,8\n';
  const stock = () =>
    fixture.kb({ 'Stock.csv': WEEK_1 }, [{ kind: 'set_key', type: 'Stock', properties: ['Id'] }]);
  const tableOf = (card) => card.manifest.preview.detail.files[0].tables[0];

  test('matching headers suggest the type, and change nothing in it unasked', async () => {
    const kb = await stock();
    await kb.correct(rename('Stock', 'Town', 'City'));
    const card = await kb.card('source.import', { path: fixture.file('week 2.csv', WEEK_2) });
    expect(tableOf(card)).toMatchObject({ type: 'week 2', suggestedInto: 'Stock' });
  });

  test.each([
    ['replace', { added: 1, changed: 1, removed: 1 }, [6, 70, 8]],
    ['upsert', { added: 1, changed: 1, removed: 0 }, [5, 6, 70, 8]],
  ])('%s counts its rows, keeps corrections, and can be undone', async (mode, changes, stocks) => {
    const kb = await stock();
    await kb.correct(rename('Stock', 'Town', 'City'), {
      kind: 'derive_property',
      type: 'Stock',
      name: 'Twice',
      formula: 'Stock * 2',
    });
    const card = await kb.card('source.import', {
      path: fixture.file('week 2.csv', WEEK_2),
      into: 'Stock',
      mode,
    });
    expect(tableOf(card).changes).toEqual({ ...changes, conflicts: 0 });
    const done = await fixture.approve(card);
    expect(await kb.names('Stock')).toEqual(['Id', 'City', 'Stock', 'Twice']);
    expect(await kb.column('Stock', 'Twice')).toEqual(stocks.map((each) => each * 2));
    await fixture.undo(done);
    expect(await kb.column('Stock', 'Twice')).toEqual([10, 12, 14]);
  });

  test('an append that would repeat a key is refused', async () => {
    const kb = await stock();
    const append = (text) =>
      kb.run('source.import', {
        path: fixture.file('more.csv', text),
        into: 'Stock',
        mode: 'append',
      });
    await expect(append(WEEK_2)).rejects.toThrow(/repeated in 4 of its objects/);
    await append('Stock,Id,Note\n1.5,9,new\n');
    expect((await kb.query('Stock', { offset: 2 })).rows).toEqual([
      { Id: 3, Town: 'Hull', Stock: 7, Note: null },
      { Id: 9, Town: null, Stock: 1.5, Note: 'new' },
    ]);
  });

  test('upserts pile up, and of several files only the one that breaks the key is refused', async () => {
    const kb = await stock();
    const rows = (text) => `Id,Town,Stock\n${text}\n`;
    const path = fixture.folder({
      '1.csv': rows('1,A,10\n4,A,40'),
      '2.csv': rows('5,B,1\n5,B,2'),
      '3.csv': rows('4,C,41\n2,C,20'),
    });
    const card = await kb.card('source.import', { path, into: 'Stock', mode: 'upsert' });
    expect(card.manifest.preview.diff[0].after).toBe('4 objects: 1 added, 2 changed, 0 removed');
    const { sources } = (await fixture.approve(card)).result;
    expect(sources.map(({ status }) => status)).toEqual(['ready', 'refused', 'ready']);
    expect(await kb.column('Stock', 'Stock', { sort: [{ by: 'Id' }] })).toEqual([10, 20, 7, 41]);
  });

  test('the same folder again brings in only what is new', async () => {
    const kb = await stock();
    await kb.run('source.import', {
      path: fixture.folder({ 'Stock.csv': WEEK_1, 'New.csv': 'A\n1\n' }),
    });
    expect(
      (await kb.run('source.list')).sources.map(({ name, status }) => `${name} ${status}`),
    ).toEqual(['Stock.csv ready', 'New.csv ready']);
  });

  test('a folder of files replaces a type together', async () => {
    const kb = await stock();
    const path = fixture.folder({
      'a.csv': 'Id,Town,Stock\n7,A,1\n',
      'b.csv': 'Id,Town,Stock\n8,B,2\n',
    });
    await kb.run('source.import', { path, mode: 'replace' });
    expect(await kb.column('Stock', 'Id')).toEqual([7, 8]);
  });

  test('a column keeps its type, and its order of day and month', async () => {
    const kb = await fixture.kb();
    await kb.run('source.import', {
      path: fixture.file('T.csv', 'Part,Due,N\nA1,01/02/2024,1\n'),
      dateOrder: 'dmy',
    });
    const append = (text) =>
      kb.run('source.import', { path: fixture.file('U.csv', text), into: 'T', mode: 'append' });
    await append('Part,Due,N\n1.50,03/04/2024,2\n');
    expect((await kb.query('T')).rows[1]).toEqual({ Part: '1.50', Due: '2024-04-03', N: 2 });
    await expect(append('Part,Due,N\nB,,many\n')).rejects.toThrow(
      /N holds text, where T has integer/,
    );
  });

  test.each([
    ['T.csv', 'A,V\nx,25/01/2024', 'A,V\ny,01/02/2024', '2024-02-01'],
    ['T.csv', 'A,V\nx,01/25/2024', 'A,V\ny,01/02/2024', '2024-01-02'],
    ['T.csv', 'A,V\nx,01/25/2024', 'A,V\ny,25/02/2024', '2024-02-25'],
    ['T.csv', 'A;V\nx;2.5', 'A;V\ny;1.250', 1.25],
    ['T.tsv', 'A\tV\nx\t2,5', 'A\tV\ny\t1.250', 1250],
    ['T.csv', 'A;V\nx;2,5', 'A;V\ny;1,250', 1.25],
  ])('%s that held %j settles what %j leaves open', async (name, first, next, value) => {
    const kb = await fixture.kb({ [name]: first });
    await kb.run('source.import', { path: fixture.file(name, next), into: 'T' });
    expect(await kb.column('T', 'V')).toEqual([value]);
  });

  test('warns when it leaves a link pointing at nothing', async () => {
    const kb = await fixture.shop();
    const warnings = async (into, text, mode) => {
      const path = fixture.file('next.csv', text);
      return (await kb.card('source.import', { path, into, mode })).manifest.warnings;
    };
    const withoutOrder10 = SHOP['Orders.csv'].replace(/^10,.*\n/m, '');
    expect(await warnings('Orders', withoutOrder10, 'replace')).toContain(
      '2 objects of Lines would link to nothing in Orders.',
    );
    const line = (order) => `Order,Item,Price,Units\n${order},saw,30,1\n`;
    expect(await warnings('Lines', line(13), 'append')).toEqual([]);
    expect(await warnings('Lines', line(99), 'append')).toEqual([
      '1 object of Lines would link to nothing in Orders.',
    ]);
  });

  test('of several tables names the one that does not fit, and goes in by mode', async () => {
    const week = (n) => JSON.stringify({ Sold: [{ Units: n }], Staff: [{ Hours: n }] });
    const kb = await fixture.kb({ 'Week.json': week(1) });
    const path = fixture.file('Next.json', week(2));
    await expect(kb.run('source.import', { path, into: 'Week.Sold' })).rejects.toThrow(
      /Next.Staff shares no column with Week.Sold.*only "mode"/,
    );
    await kb.run('source.import', { path, mode: 'append' });
    expect(await kb.column('Week.Staff', 'Hours')).toEqual([1, 2]);
  });

  test('is not appended twice, under any name', async () => {
    const kb = await fixture.kb({ 'T.csv': 'Item,N\nsaw,1\n' });
    const append = (name) =>
      kb.run('source.import', { path: fixture.file(name, 'Item,N\nnail,2\n'), mode: 'append' });
    await append('week 2.csv');
    await expect(append('week 2 (1).csv')).rejects.toThrow(/already in T/);
    expect(await kb.column('T', 'N')).toEqual([1, 2]);
  });

  test('is not blamed for a conflict that an earlier file raised', async () => {
    const kb = await fixture.kb({ 'T.csv': 'Item,N\nsaw,1\n' }, [
      { kind: 'set_key', type: 'T', properties: ['Item'] },
      { kind: 'fix_object', type: 'T', object: { Item: 'saw' }, property: 'N', value: 5 },
    ]);
    const upsert = async (row) => {
      const path = fixture.file('U.csv', `Item,N\n${row}\n`);
      const card = await kb.card('source.import', { path, mode: 'upsert' });
      await fixture.approve(card);
      return card.manifest.preview.detail.files[0].tables[0].changes.conflicts;
    };
    expect([await upsert('saw,2'), await upsert('nail,3')]).toEqual([1, 0]);
  });

  test('a fix carries over, and becomes a conflict when the source changes that value', async () => {
    const kb = await stock();
    const fix = (Id, value) => ({
      kind: 'fix_object',
      type: 'Stock',
      object: { Id },
      property: 'Stock',
      value,
    });
    await kb.correct(fix(1, 0), fix(2, 60), fix(3, 0));
    const card = await kb.card('source.import', {
      path: fixture.file('Stock.csv', WEEK_2),
      into: 'Stock',
    });
    expect(tableOf(card).changes.conflicts).toBe(2);
    await fixture.approve(card);
    expect(await kb.column('Stock', 'Stock')).toEqual([60, 70, 8]);
    expect((await kb.run('ontology.conflicts')).conflicts).toEqual([
      { type: 'Stock', property: 'Stock', object: { Id: 1 }, replaced: 5, fix: 0 },
      { type: 'Stock', property: 'Stock', object: { Id: 3 }, replaced: 7, fix: 0, source: 70 },
    ]);
    const drop = (Id) => ({ kind: 'drop_fix', type: 'Stock', object: { Id }, property: 'Stock' });
    await kb.correct(drop(1), drop(3));
    expect((await kb.run('ontology.conflicts')).conflicts).toEqual([]);
  });

  test('withdrawing it goes back to the file before', async () => {
    const kb = await stock();
    await kb.run('source.import', { path: fixture.file('week 2.csv', WEEK_2), into: 'Stock' });
    const statuses = async () =>
      (await kb.run('source.list', { all: true })).sources.map(({ status }) => status);
    expect(await statuses()).toEqual(['replaced', 'ready']);
    const withdrawn = await fixture.approve(
      await kb.card('source.withdraw', { source: 'week 2.csv' }),
    );
    expect([await statuses(), await kb.column('Stock', 'Id')]).toEqual([
      ['ready', 'withdrawn'],
      [1, 2, 3],
    ]);
    await fixture.undo(withdrawn);
    expect(await kb.column('Stock', 'Id')).toEqual([2, 3, 4]);
  });
});
