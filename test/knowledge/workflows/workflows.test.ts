import { expect, test } from 'vitest';
import { on, rename, useWorkspace } from '../shop.ts';

const fixture = useWorkspace();
const given = (name) => ({ $parameter: name });
const fix = {
  kind: 'fix_object',
  type: 'Orders',
  object: { OrderId: given('order') },
  property: 'Code',
  value: given('code'),
};
const RECODE = {
  name: 'Recode',
  parameters: [
    { name: 'order', type: 'number' },
    { name: 'code', type: 'text', default: 'none' },
  ],
  steps: [{ operation: 'ontology.correct', input: { changes: [fix] } }],
};
const keyFor = async ({ kb }, ...scopes) => on(await fixture.workspace.agent(kb, { scopes }), kb);

test('a run is one plan, and an argument stays one value whatever it holds', async () => {
  const kb = await fixture.shop();
  await kb.run('workflow.save', RECODE);
  const code = `"}],{"$parameter":"order"}'; DROP TABLE kb; --`;
  const card = await kb.card('workflow.run', { name: 'Recode', arguments: { order: 11, code } });
  expect(card).toMatchObject({
    status: 'awaiting_approval',
    tier: 3,
    commitClass: 'correction_apply_active',
  });
  // What was approved runs, even if the workflow has gone since.
  await kb.run('workflow.delete', { name: 'Recode' });
  const ran = await fixture.approve(card);
  expect(await kb.column('Orders', 'Code')).toEqual(['7', code, 'x9', '10']);
  await fixture.undo(ran);
  expect(await kb.column('Orders', 'Code')).toEqual(['7', '8', 'x9', '10']);
});

test('authoring and running each need their own scope, and a live step still parks', async () => {
  const kb = await fixture.shop();
  const [drafter, author, runner] = [
    await keyFor(kb, 'read', 'draft'),
    await keyFor(kb, 'workflow_author'),
    await keyFor(kb, 'workflow_runner'),
  ];
  const run = { name: 'Recode', arguments: { order: 10 } };
  for (const key of [drafter, runner])
    await expect(key.run('workflow.save', RECODE)).rejects.toThrow('workflow_author');
  await author.run('workflow.save', RECODE);
  for (const key of [drafter, author])
    await expect(key.run('workflow.run', run)).rejects.toThrow('workflow_runner');
  expect(await runner.card('workflow.run', run)).toMatchObject({
    status: 'awaiting_approval',
    tier: 3,
  });
  await author.run('workflow.save', {
    name: 'Start',
    steps: [{ operation: 'branch.create', input: { name: 'b' } }],
  });
  expect(await runner.card('workflow.run', { name: 'Start' })).toMatchObject({
    status: 'executed',
    tier: 2,
  });
});

test("a deny rule applies to a workflow's steps", async () => {
  const kb = await fixture.shop();
  await kb.run('workflow.save', {
    name: 'Drop',
    steps: [{ operation: 'source.withdraw', input: { source: 'Lines.csv' } }],
  });
  await fixture.workspace.run('policy.set', {
    rules: [{ name: 'Keep sources', effect: 'deny', operations: ['source.withdraw'] }],
  });
  await expect(
    (await keyFor(kb, 'workflow_runner')).run('workflow.run', { name: 'Drop' }),
  ).rejects.toThrow('Keep sources');
});

test("an agent can neither replace a person's workflow, nor read one that quotes a masked value", async () => {
  const kb = await fixture.shop();
  const object = { Email: 'bo@birch.example' };
  const changes = [
    { kind: 'fix_object', type: 'Customers', object, property: 'Country', value: 'Spain' },
  ];
  await kb.run('workflow.save', RECODE);
  await kb.run('workflow.save', {
    name: 'Move',
    steps: [{ operation: 'ontology.correct', input: { changes } }],
  });
  const agent = await keyFor(kb, 'read', 'workflow_author', 'workflow_runner');
  await expect(agent.run('workflow.save', RECODE)).rejects.toThrow('saved by a person');
  await expect(agent.run('workflow.delete', { name: 'Recode' })).rejects.toThrow(
    'saved by a person',
  );
  expect((await agent.run('workflow.list')).workflows.map(({ name }) => name)).toEqual(['Recode']);
  await expect(agent.run('workflow.run', { name: 'Move' })).rejects.toMatchObject({
    code: 'not_found',
  });
});

test('its steps follow renames', async () => {
  const kb = await fixture.shop();
  const load = {
    operation: 'source.import',
    input: { path: given('file'), into: 'Orders', mode: 'append' },
  };
  const parameters = [...RECODE.parameters, { name: 'file', type: 'path' }];
  await kb.run('workflow.save', { ...RECODE, parameters, steps: [load, ...RECODE.steps] });
  await kb.correct(rename('Orders', 'Code', 'Tag'), rename('Orders', 'OrderId', 'Number'), {
    kind: 'rename_type',
    type: 'Orders',
    to: 'Sales',
  });
  const file = fixture.file(
    'more.csv',
    'OrderId,Customer,Placed,Freight,Code\n14,1,2025-04-01,1,z\n',
  );
  await kb.run('workflow.run', { name: 'Recode', arguments: { order: 14, file } });
  expect(await kb.column('Sales', 'Tag')).toEqual(['7', '8', 'x9', '10', 'none']);
});

test('bad steps and arguments are refused with their cause', async () => {
  const kb = await fixture.shop();
  const save = (operation, input, more = {}) =>
    kb.run('workflow.save', { name: 'W', steps: [{ operation, input }], ...more });
  for (const operation of [
    'workflow.save',
    'workflow.run',
    'source.purge',
    'user.create',
    'ontology.query',
    'nothing',
  ]) {
    await expect(save(operation, {})).rejects.toThrow(`Step 1 is ${operation}.`);
  }
  await expect(save('branch.create', { name: 'b', kb: 'other' })).rejects.toThrow('Leave "kb" out');
  await expect(save('branch.create', { title: 'b' })).rejects.toThrow(
    'Step 1 (branch.create) is not valid',
  );
  await expect(save('branch.create', { name: given('who') })).rejects.toThrow('no parameter "who"');
  await kb.run('workflow.save', RECODE);
  const run = (values) => kb.run('workflow.run', { name: 'Recode', arguments: values });
  await expect(run({})).rejects.toThrow('Give a value for "order"');
  await expect(run({ order: 'ten' })).rejects.toThrow('The value of "order" is not valid');
  await expect(run({ order: 10, Code: 'x' })).rejects.toThrow('Did you mean "code"?');
});
