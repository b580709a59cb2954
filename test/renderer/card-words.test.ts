import { expect, test } from 'vitest';
import { titleOf } from '../../renderer/cards/describe.ts';
import { markValues } from '../../renderer/extraction/mark-values.ts';
import { formatDuration } from '../../renderer/text/format.ts';

test.each([
  ['branch.create', { branch: 'work' }, 'Start the branch "work"'],
  ['monitor.save', { name: 'Late' }, 'Save the monitor "Late"'],
  [
    'plan.submit',
    { results: [{ applied: ['Hide A'] }, { applied: ['Hide B'] }] },
    'Hide A; Hide B',
  ],
  ['dashboard.delete', undefined, 'Delete a dashboard in port'],
  ['ontology.correct', undefined, 'Make a correction in port'],
])('a draft of %s is titled by what it did', (operation, result, title) => {
  expect(titleOf({ operation, result, kb: 'port' })).toBe(title);
});

test('a value is marked where it stands as a whole word, and is never read as a pattern', () => {
  const marked = (text, values) =>
    markValues(text, values)
      .map((piece) => (piece.marked ? `[${piece.text}]` : piece.text))
      .join('');
  expect(marked('Fined 450, then 45 (net).', ['45', '(net)', 'absent'])).toBe(
    'Fined 450, then [45] [(net)].',
  );
  expect(marked('MV Tern II', ['MV Tern', 'Tern II'])).toBe('[MV Tern II]');
  expect(marked('45kg', ['45', '.'])).toBe('[45]kg');
});

test('a long estimate is given in minutes or hours', () => {
  expect([1, 119, 600, 9000].map(formatDuration)).toEqual([
    '1 second',
    '119 seconds',
    '10 minutes',
    '2.5 hours',
  ]);
});
