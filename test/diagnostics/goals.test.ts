import { expect, onTestFinished, test } from 'vitest';
import { goalsAreMet, states } from '../../gateway/diagnostics/goals.ts';
import { libraryTasks } from '../../gateway/diagnostics/library-tasks.ts';
import { addKb } from '../drawer/drawer-workspace.ts';
import { openTestWorkspace } from '../support/workspace.ts';

test.each([
  ['There are 1,250.', 1250, true],
  ['There are 125.', 12, false],
  ['About 12.5', 12, false],
  ['1 2 3 4 12', 12, false],
])('whether "%s" states %d', (reply, value, expected) =>
  expect(states(reply, value)).toBe(expected),
);

test('no task is met by doing nothing, and a stray change fails one that was met', async () => {
  const person = await openTestWorkspace();
  onTestFinished(() => person.close());
  const files = Object.entries(libraryTasks.tables).map(([name, rows]) => [
    `${name}.json`,
    JSON.stringify(rows),
  ]);
  await addKb(person, 'kb', Object.fromEntries(files));
  const met = (goals) => goalsAreMet(libraryTasks, goals, { person, kb: 'kb', reply: '' });
  for (const { request, goals } of libraryTasks.tasks)
    expect(await met(goals), request).toBe(false);

  const correct = (change) => person.run('ontology.correct', { kb: 'kb', changes: [change] });
  const goals = [{ is: 'renamed', type: 'books', from: 'genre', to: 'kind' }];
  await correct({ kind: 'rename_property', type: 'books', property: 'genre', to: 'kind' });
  expect(await met(goals)).toBe(true);
  await correct({ kind: 'hide_property', type: 'loans', property: 'days' });
  expect(await met(goals)).toBe(false);
});
