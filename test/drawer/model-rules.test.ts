import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { modelProblem } from '../../gateway/contract/model-rules.ts';
import { sovereigntyProblems } from '../../scripts/lint/sovereignty.ts';

test.each([
  'Anthropic-7b',
  'x-CLAUDE',
  'Opus',
  'my_sonnet',
  'HaiKu',
  'FDE-Frontier',
  'ｏｐｕｓ',
  'cla\u200bude',
])('refuses the id %s, and says why', (id) =>
  expect(modelProblem({ id })).toMatch(/frontier model/),
);

test.each([
  'https://a.invalid/m.gguf',
  'hf:a/b',
  '/work/https:/a.invalid/m.gguf',
  '\\\\host\\m.gguf',
])('refuses the location %s', (location) =>
  expect(modelProblem({ location })).toMatch(/remote location/),
);

test.each([
  '/models/Qwen3.6-35B.gguf',
  'C:\\models\\gpt-oss-120b.gguf',
  '/home/claude/12:30/m.gguf',
])('allows %s', (location) =>
  expect(modelProblem({ id: 'gpt-oss-120b', location })).toBeUndefined(),
);

test('the repository lint finds a frontier default, and keys in configuration or the bundle', () => {
  const root = mkdtempSync(path.join(tmpdir(), 'sallyport-lint-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(path.join(root, 'out/main'), { recursive: true });
  writeFileSync(
    path.join(root, 'package.json'),
    '{"name": "task-runner-with-a-long-name-of-many-words"}',
  );
  expect(sovereigntyProblems(root, ['/models/tiny.gguf'])).toEqual([]);
  writeFileSync(path.join(root, '.env'), 'OPENAI_API_KEY=');
  writeFileSync(path.join(root, 'out/main/cli.js'), `const key = "sk-${'0'.repeat(40)}";`);
  expect(sovereigntyProblems(root, ['/models/haiku.gguf']).sort()).toEqual([
    expect.stringContaining('frontier model'),
    ".env holds a provider key's variable.",
    'out/main/cli.js holds a provider key.',
  ]);
});
