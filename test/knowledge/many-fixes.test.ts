import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { KNOWLEDGE_LIMITS } from '../../gateway/contract/limits.ts';
import { rename, useWorkspace } from './shop.ts';

const fixture = useWorkspace();
const OBJECTS = 120;
const CHANGES = 800;

function csvOf(rows) {
  return [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => `${row}\n`).join('');
}

async function draftAll(kb, changes) {
  await kb.run('branch.create', { name: 'b' });
  const { changesPerCall } = KNOWLEDGE_LIMITS;
  for (let at = 0; at < changes.length; at += changesPerCall)
    await kb.draft('b', ...changes.slice(at, at + changesPerCall));
}

/** Works each value out from its imported row, one correction after another. */
function plainModel() {
  const names = { Id: 'Id', Tag: 'Tag', V: 'V', N: 'N', Label: 'Label' };
  const steps = { Id: [], Tag: [], V: [], N: [], Label: [] };

  function cell(row, id) {
    let beneath = id === 'Label' ? `${valueOf(row, 'Tag')}/${valueOf(row, 'N') ?? ''}` : row[id];
    let value = beneath;
    for (const { rule, fix } of steps[id]) {
      if (rule) beneath = value = rule(value, row);
      else if (fix.by.every((each) => row[each] === fix.row[each]))
        value = beneath === fix.replaced ? fix.value : beneath;
    }
    return { beneath, value };
  }

  const valueOf = (row, id) => cell(row, id).value;
  const objectOf = (row, ids = Object.keys(names)) =>
    Object.fromEntries(ids.map((id) => [names[id], valueOf(row, id)]));
  return { names, steps, cell, valueOf, objectOf };
}

/** Changes to `rows` from a seed, which the model takes as they are made. */
async function seededChanges(seed, rows, model, isKeyed) {
  const draws = await fc.sample(fc.noBias(fc.nat()), { seed, numRuns: CHANGES * 6 });
  const pick = (items) => items[draws.pop() % items.length];
  const { names, steps } = model;
  let isText = true;
  const someV = () => pick(isText ? ['1', '2', '3', "it's", null] : [1, 2, 3, -4, null]);
  const on = (id) => ({ type: 'T', property: names[id] });

  function fix(at) {
    // Some objects are picked often, so that a call's fixes build on each other.
    const row = pick(pick([rows, rows.slice(0, 4)]));
    const id = pick(['V', 'V', 'V', 'V', 'V', 'V', 'Tag', 'N', 'Label']);
    const naming = pick([['Id'], ['Tag'], ['Id', 'Tag'], ['Label']]);
    const value = id === 'V' ? someV() : id === 'N' ? pick([7, 8, null]) : `new${at}`;
    const object = model.objectOf(row, naming);
    const inputs = naming[0] === 'Label' ? ['Tag', 'N'] : naming;
    const replaced = model.cell(row, id).beneath;
    steps[id].push({ fix: { row, by: isKeyed ? ['Id'] : inputs, replaced, value } });
    return { kind: 'fix_object', ...on(id), object, value };
  }

  function map() {
    const [from, to] = [someV(), someV()];
    steps.V.push({ rule: (value) => (value === from ? to : value) });
    return { kind: 'map_values', ...on('V'), mapping: [{ from, to }] };
  }

  function setSome() {
    const [{ Id }, to] = [pick(rows), someV()];
    steps.V.push({ rule: (value, row) => (row.Id > Id ? to : value) });
    const where = [{ property: 'Id', op: 'gt', value: Id }];
    return { kind: 'fix_matching', ...on('V'), value: to, where };
  }

  function retype() {
    isText = !isText;
    const convert = isText ? String : (text) => (/^-?\d+$/.test(text) ? Number(text) : null);
    steps.V.push({ rule: (value) => (value === null ? null : convert(value)) });
    return { kind: 'retype_property', ...on('V'), to: isText ? 'text' : 'integer' };
  }

  function renameOne(at) {
    const id = pick(['V', 'Tag']);
    const change = rename('T', names[id], `${id}${at}`);
    names[id] = change.to;
    return change;
  }

  // The first half is one long run of fixes, and the second is many short ones between rules.
  return Array.from({ length: CHANGES }, (_, at) => {
    const others = [map, retype, setSome, renameOne];
    const isOther = at >= CHANGES / 2 && at % 40 === 0;
    return (isOther ? others[(at / 40) % others.length] : fix)(at);
  });
}

test.each([
  { seed: 1, isKeyed: true },
  { seed: 2, isKeyed: false },
])('fixes among other corrections give what a plain model does: %o', async ({ seed, isKeyed }) => {
  const rows = Array.from({ length: OBJECTS }, (_, at) => ({
    Id: at + 1,
    Tag: `tag${at}`,
    V: ['1', '2', 'x', null][at % 4],
    N: at % 5 || null,
  }));
  const nextWeek = rows.slice(2).map((row, at) => ({
    ...row,
    ...(at % 3 === 0 && { V: '3' }),
    ...(at % 7 === 0 && { Tag: `other${at}` }),
  }));
  const kb = await fixture.kb({ 'T.csv': csvOf(rows) }, [
    { kind: 'derive_property', type: 'T', name: 'Label', formula: 'concat(Tag, "/", N)' },
    { kind: 'set_key', type: 'T', properties: isKeyed ? ['Id'] : [] },
  ]);
  const [model, untouched] = [plainModel(), plainModel()];
  async function expectObjects(imported, { objectOf }, more = {}) {
    const found = await kb.query('T', { limit: OBJECTS, ...more });
    expect(found.rows).toEqual(imported.map((row) => objectOf(row)));
  }

  await draftAll(kb, await seededChanges(seed, rows, model, isKeyed));
  await expectObjects(rows, model, { branch: 'b' });
  await expectObjects(rows, untouched);

  const card = await kb.card('branch.promote', { branch: 'b' });
  for (const id of ['Tag', 'V', 'N', 'Label']) {
    const changed = rows.filter((row) => model.valueOf(row, id) !== untouched.valueOf(row, id));
    const line = card.manifest.preview.diff.find(
      (each) => each.subject === `Values of T.${model.names[id]}`,
    );
    expect(line.after).toBe(`${changed.length} values changed`);
  }
  // It runs only if its effect digest comes out as it did on the card.
  const promoted = await fixture.approve(card);
  expect(promoted.status).toBe('executed');
  await expectObjects(rows, model);

  const file = fixture.file('T.csv', csvOf(nextWeek));
  await kb.run('source.import', { path: file, into: 'T', mode: 'replace' });
  await expectObjects(nextWeek, model);
  await fixture.undo(promoted);
  await expectObjects(nextWeek, untouched);
});

test('a fix sees the fixes before it in its call', async () => {
  const kb = await fixture.kb({ 'T.csv': 'Id,Name\n1,a\n2,b\n' }, [
    { kind: 'derive_property', type: 'T', name: 'Loud', formula: 'upper(Name)' },
  ]);
  const fix = (object, value) => ({
    kind: 'fix_object',
    type: 'T',
    property: 'Name',
    object,
    value,
  });
  const first = fix({ Id: 1 }, 'b');
  await expect(kb.correct(first, fix({ Name: 'a' }, 'c'))).rejects.toThrow('No object');
  await expect(kb.correct(first, fix({ Name: 'b' }, 'c'))).rejects.toThrow('More than one');
  await kb.correct({ kind: 'remove_duplicates', type: 'T', by: ['Loud'] });
  await expect(kb.correct(first, fix({ Id: 2 }, 'c'))).rejects.toThrow('No object');
});

test('a whole number that a fix gives is spelt as one', async () => {
  const kb = await fixture.kb({ 'T.csv': 'Id,V\n1,a\n' }, [
    { kind: 'set_key', type: 'T', properties: ['Id'] },
  ]);
  const fix = { kind: 'fix_object', type: 'T', property: 'Id', object: { Id: 1 }, value: 7 };
  const { manifest } = await kb.card('ontology.correct', { changes: [fix] });
  expect(manifest.preview.diff[0].samples).toEqual([{ object: '7', before: 1, after: 7 }]);
});

test('a fix finds its object by hundreds of values', async () => {
  const cells = Array.from({ length: 250 }, (_, at) => [`C${at}`, at % 2 ? 1.5 : 'a']);
  const rows = ['x', 'y'].map((Last) => ({ ...Object.fromEntries(cells), Last }));
  const kb = await fixture.kb({ 'T.csv': csvOf(rows) });
  await kb.correct({ kind: 'fix_object', type: 'T', property: 'C0', object: rows[1], value: 'b' });
  expect(await kb.column('T', 'C0')).toEqual(['a', 'b']);
});

test('a property takes more fixes than its SQL could spell out', async () => {
  const long = 'x'.repeat(220);
  const count = Math.ceil(KNOWLEDGE_LIMITS.valueSqlChars / long.length);
  const rows = Array.from({ length: count }, (_, Id) => ({ Id, V: 'old' }));
  const kb = await fixture.kb({ 'T.csv': csvOf(rows) });
  const on = { kind: 'fix_object', type: 'T', property: 'V', value: long };
  await draftAll(
    kb,
    rows.slice(1).map(({ Id }) => ({ ...on, object: { Id } })),
  );
  await kb.run('branch.promote', { branch: 'b' });
  expect((await kb.query('T', { groupBy: ['V'] })).rows).toEqual([
    { V: 'old', count: 1 },
    { V: long, count: count - 1 },
  ]);
});
