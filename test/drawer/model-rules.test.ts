import { expect, test } from 'vitest';
import { modelProblem } from '../../gateway/contract/model-rules.ts';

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
