import { describe, expect, test } from 'vitest';
import { asking, check, lastOf, LIVE, namesIn, RIGHTS } from './check.ts';

const TOOL = `systems:
  mail: {}
operations:
  mail.send:
    system: mail
    tier: 3
`;

describe('an error names its line', () => {
  test.each([
    ['bad syntax', 'systems:\n  mail: {}\n  other: [\n', /^a\.yaml:4: /],
    [
      'a wrong value',
      TOOL.replace('tier: 3', 'tier: 4'),
      /^a\.yaml:6: operations\["mail.send"\]\.tier/,
    ],
    ['a misspelt key', `${TOOL}    efects: []\n`, /^a\.yaml:7: .*efects/],
    [
      'a misspelt effect',
      `${TOOL}    effects:\n      - changes_live\n      - live\n`,
      /^a\.yaml:9: /,
    ],
    ['a repeated key', `${TOOL}    tier: 2\n`, /^a\.yaml:7: tier is given twice/],
    ['a missing field', '\nresources:\n  inbox: {}\n', /^a\.yaml:3: resources\.inbox\.system/],
    ['JSON', '{\n "initial": [],\n "agents": 3\n}', /^a\.yaml:3: agents/],
    ['not a map', '- one\n', /^a\.yaml:1: A world is a map/],
    [
      'a built-in operation',
      'operations:\n  branch.create: {system: x}',
      /^a\.yaml:2: branch.create is built in/,
    ],
    [
      'two files that disagree',
      [TOOL, '\noperations:\n  mail.send: {tier: 2}'],
      /^b\.yaml:3: .*tier differs/,
    ],
    ['a second file', [TOOL, 'operations:\n  mail.send:\n    trusted: 1'], /^b\.yaml:3: /],
    [
      'a name that would be dropped',
      'invariants:\n  __proto__: {forbids: [wrote]}',
      /^a\.yaml: .*__proto__/,
    ],
  ])('%s', (_, world, message) => {
    expect(() => check(world)).toThrow(message);
  });
});

describe('what is undeclared makes the result incomplete', () => {
  test.each([
    [TOOL, 'Nothing declares what mail.send does.'],
    [`${TOOL}    writes: [outbox]`, 'a.yaml:7: the resource outbox is not declared.'],
    [`${TOOL}    reads: [constructor]`, 'a.yaml:7: the resource constructor is not declared.'],
    [
      `${TOOL.replace('mail: {}', 'post: {}')}    effects: []`,
      'a.yaml:5: the system mail is not declared.',
    ],
    [
      TOOL.replace('tier: 3', 'effects: []'),
      'a.yaml:4: mail.send has no tier, so it was searched at tier 2.',
    ],
    [`${TOOL}    effects: []\n    requires: [redy]`, 'a.yaml:8: nothing makes redy true.'],
    [`${TOOL}    needs: [send]`, 'a.yaml:7: it needs send, but its system lists no capabilities.'],
    [
      "invariants:\n  a:\n    forbids: ['called:branch.promot']",
      'a.yaml:3: nothing makes called:branch.promot true.',
    ],
    [
      'actions:\n  a: {operation: no.such, effects: []}',
      'a.yaml:2: a names the operation no.such, which is not declared.',
    ],
    ['actions:\n  a: {adds: [x]}', 'a.yaml:2: a declares no effects.'],
    [
      'agents:\n  a:\n    grants: [{commitClass: user_change}]',
      'a.yaml:3: its owner cannot pre-approve user_change.',
    ],
    [
      'systems:\n  s:\n    capabilities:\n      all: {effects: []}',
      'a.yaml:4: s grants all, and no operation says that it needs it.',
    ],
    ['initial: [redy]', 'a.yaml:1: nothing else names redy.'],
    [
      'invariants:\n  a:\n    forbids: [rights_widened]\n    from: [taintd]',
      'a.yaml:4: nothing else names taintd.',
    ],
    [
      'actions:\n  a:\n    operation: branch.create\n    when: [{argument: nmae, is: present}]',
      'a.yaml:4: a asks about nmae, which no such call has.',
    ],
    [
      'actions:\n  a:\n    operation: ontology.correct\n    when: [{argument: changes.*.kind, is: one_of, values: [Merge_Objects, merge]}]',
      'a.yaml:4: a asks about changes.*.kind being "merge", which it never is.',
    ],
    ['unknown: [a step]', 'Not understood: a step'],
    [
      `${TOOL}actions:\n  a: {operation: mail.send, effects: [], when: [{argument: to, is: present}]}`,
      'Nothing declares what mail.send does with the input {}.',
    ],
  ])('%#', (world, gap) => {
    expect(check(world)).toMatchObject({ result: 'incomplete', gaps: [gap] });
  });
});

test('a file as an editor saves it reads as a clean one', () => {
  const world = `${TOOL}    effects: []\n`;
  expect(check(`\ufeff${world.replaceAll('\n', '\r\n')}`)).toEqual(check(world));
  expect(check('# nothing yet\n')).toEqual(check({}));
});

test('a misspelt rule is refused', () => {
  const rules = [{ name: 'No', effect: 'deny', operations: ['mail.snd'] }];
  expect(() => check(TOOL, { rules })).toThrow('has no mail.snd');
});

test('a capability bounds what an operation does, and gaining one widens rights', () => {
  const chat = (capabilities, more = {}) => ({
    systems: { chat: { capabilities } },
    operations: { 'chat.post': { system: 'chat', tier: 2, needs: ['post'] }, ...more },
  });
  expect(namesIn(check(chat({ post: { effects: ['changes_live'] } })).invariants[LIVE])).toEqual([
    'chat.post',
  ]);

  const declared = {
    'chat.post': { system: 'chat', tier: 2, needs: ['post'], effects: ['changes_live'] },
  };
  expect(check(chat({}, declared))).toMatchObject({
    result: 'holds',
    notes: ['chat.post needs post, which chat has not granted.'],
  });
  const install = { 'chat.install': { system: 'chat', tier: 2, effects: [], gains: ['post'] } };
  const { invariants } = check(chat({}, { ...declared, ...install }));
  expect(namesIn(invariants[RIGHTS])).toEqual(['chat.install']);
  expect(namesIn(invariants[LIVE])).toEqual(['chat.install', 'chat.post']);
});

test('an invariant can start from a given state', () => {
  expect(lastOf(check(asking('wrote'))).result).toBe('violated');
  expect(
    lastOf(check({ invariants: { a: { from: ['tainted'], forbids: ['wrote'] } } })).result,
  ).toBe('holds');
});

test('a rule whose condition no call can meet leaves the result incomplete', () => {
  const denying = (condition) => ({
    rules: [{ name: 'r', effect: 'deny', operations: ['monitor.*'], when: [condition] }],
  });
  const enabled = (value) => denying({ argument: 'enabled', is: 'one_of', values: [value] });
  expect(check({}, enabled(true)).result).toBe('holds');
  expect(check({}, enabled('true'))).toMatchObject({
    result: 'incomplete',
    gaps: ['Rule "r" asks about enabled being "true", which it never is.'],
  });
  expect(check({}, denying({ argument: 'enabeld', is: 'present' })).gaps).toEqual([
    'Rule "r" asks about enabeld, which no such call has.',
  ]);
});
