import { isBuiltin } from 'node:module';
import path from 'node:path';

const ROOT = path.resolve(import.meta.dirname, '../..');
const BELOW_APP = [
  'verifier',
  'evidence',
  'kernel',
  'knowledge',
  'connectors',
  'drawer',
  'analysis',
];

/**
 * What each folder may import, beside itself, `contract` and `formats`.
 * @type {Record<string, string[]>}
 */
const MAY_IMPORT = {
  contract: [],
  formats: [],
  verifier: [],
  evidence: [],
  kernel: ['evidence'],
  knowledge: [],
  connectors: ['kernel'],
  drawer: ['kernel'],
  analysis: ['kernel'],
  app: BELOW_APP,
  transports: ['app', 'verifier', 'diagnostics'],
  diagnostics: ['app'],
  models: [],
  electron: ['app', 'transports'],
  renderer: ['verifier'],
};

/** These run in a browser too, so Node's modules are only for their `*.node.ts` variants. */
const PORTABLE = ['contract', 'formats', 'verifier', 'renderer'];

/**
 * Packages that only some folders may load: the model never runs in the gateway's process, and
 * the model process never opens a database.
 * @type {Record<string, string[]>}
 */
const PACKAGE_HOMES = {
  electron: ['electron'],
  'node-llama-cpp': ['models'],
  'better-sqlite3': ['evidence', 'kernel', 'knowledge', 'drawer', 'app'],
};

/** @param {string} file */
function folderOf(file) {
  const [top = '', second = ''] = path.relative(ROOT, file).split(path.sep);
  return top === 'gateway' ? second : top;
}

/**
 * @param {string} file
 * @param {string} specifier
 * @returns {string | undefined} why `file` may not import `specifier`
 */
export function importProblem(file, specifier) {
  const from = folderOf(file);
  if (specifier.startsWith('.')) {
    const to = folderOf(path.resolve(path.dirname(file), specifier));
    const allowed = [from, 'contract', 'formats', 'package.json', ...(MAY_IMPORT[from] ?? [])];
    return allowed.includes(to) ? undefined : `${from} may not import ${to}.`;
  }
  if (isBuiltin(specifier) && PORTABLE.includes(from) && !file.endsWith('.node.ts')) {
    return `${from} runs in a browser too, so it may not import ${specifier}.`;
  }
  const homes = PACKAGE_HOMES[specifier.split('/')[0] ?? ''];
  if (homes && !homes.includes(from)) return `Only ${homes.join(', ')} may import ${specifier}.`;
  return undefined;
}

/** @type {import('eslint').Rule.RuleModule} */
export const importRules = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    /** @param {{ source?: import('estree').Node | null }} node */
    function check({ source }) {
      if (source?.type !== 'Literal' || typeof source.value !== 'string') return;
      const message = importProblem(context.filename, source.value);
      if (message) context.report({ node: source, message });
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};
