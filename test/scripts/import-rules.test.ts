import path from 'node:path';
import { Linter } from 'eslint';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';
import { importRules } from '../../scripts/lint/import-rules.js';
import { ROOT } from '../../scripts/setup/checkout.js';

function problems(file, code) {
  const config = {
    files: ['**/*.ts'],
    languageOptions: { parser: tseslint.parser, globals: globals.node },
    plugins: { sallyport: { rules: { imports: importRules } } },
    rules: { 'sallyport/imports': 'error' },
  };
  const found = new Linter({ cwd: ROOT }).verify(code, config, path.join(ROOT, file));
  return found.map(({ message }) => message).join();
}

test.each([
  ['gateway/kernel/a.ts', "import 'node:https'", /network/],
  ['models/a.ts', "await import('dns/promises')", /network/],
  ['gateway/transports/cli/a.ts', "export * from 'node:net'", /network/],
  ['electron/a.ts', "fetch('a')", /network/],
  ['renderer/a.ts', 'new XMLHttpRequest()', /network/],
  ['gateway/knowledge/a.ts', "import '../kernel/a.ts'", /may not import kernel/],
  ['gateway/drawer/a.ts', "import 'node-llama-cpp'", /Only models/],
  ['gateway/verifier/a.ts', "import 'node:fs'", /browser/],
])('%s may not %s', (file, code, reason) => expect(problems(file, code)).toMatch(reason));

test.each([
  ['gateway/transports/http/listener.ts', "import 'node:http'"],
  ['gateway/transports/attach/a.ts', "import 'node:net'"],
  ['gateway/transports/http/routes.ts', "import type { Server } from 'node:http'"],
  ['gateway/kernel/a.ts', 'const fetch = () => 1; fetch()'],
])('%s may %s', (file, code) => expect(problems(file, code)).toBe(''));
