import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { importRules } from './scripts/lint/import-rules.js';

export default defineConfig(
  globalIgnores(['out', 'dist', 'test-results']),
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: ['test/**'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // Objects here are sets of closures, which have no `this` to lose.
      '@typescript-eslint/unbound-method': 'off',
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  { files: ['test/**/*.{ts,tsx}'], extends: [tseslint.configs.recommended] },
  { files: ['renderer/**'], extends: [reactHooks.configs.flat.recommended] },
  // Callbacks given to Playwright run in the page.
  { files: ['test/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['gateway/**', 'models/**', 'electron/**', 'renderer/**'],
    plugins: { sallyport: { rules: { imports: importRules } } },
    rules: { 'sallyport/imports': 'error' },
  },
);
