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
 * What each folder may import, beside itself, `contract`, `formats` and `guard`.
 * @type {Record<string, string[]>}
 */
const MAY_IMPORT = {
  contract: [],
  formats: [],
  guard: [],
  verifier: [],
  evidence: [],
  kernel: ['evidence'],
  knowledge: [],
  connectors: ['kernel'],
  drawer: ['kernel'],
  analysis: ['kernel'],
  app: BELOW_APP,
  transports: ['app', 'verifier', 'diagnostics'],
  diagnostics: ['app', 'verifier'],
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

/** The only files that may open a socket. Each keeps to loopback or to a local socket. */
const NETWORK_FILES = [
  'gateway/connectors/services/send-request.ts',
  'gateway/guard/',
  'gateway/transports/attach/',
  'gateway/transports/http/client.ts',
  'gateway/transports/http/listener.ts',
];
const NETWORK_MODULES =
  /^(node:)?(net|tls|https?|http2|dgram|dns|inspector|quic|_http_\w+|_tls_\w+|undici|ws)(\/|$)/;
const NETWORK_GLOBALS = ['fetch', 'WebSocket', 'EventSource', 'XMLHttpRequest'];

/** @param {string} file */
function mayUseNetwork(file) {
  return NETWORK_FILES.some((allowed) => file.startsWith(path.join(ROOT, allowed)));
}

/** @param {string} file */
function folderOf(file) {
  const [top = '', second = ''] = path.relative(ROOT, file).split(path.sep);
  return top === 'gateway' ? second : top;
}

/**
 * @param {string} file
 * @param {string} specifier
 * @param {boolean} [typesOnly]
 * @returns {string | undefined} why `file` may not import `specifier`
 */
export function importProblem(file, specifier, typesOnly = false) {
  const from = folderOf(file);
  if (specifier.startsWith('.')) {
    const to = folderOf(path.resolve(path.dirname(file), specifier));
    const allowed = [
      from,
      'contract',
      'formats',
      'guard',
      'package.json',
      ...(MAY_IMPORT[from] ?? []),
    ];
    return allowed.includes(to) ? undefined : `${from} may not import ${to}.`;
  }
  if (isBuiltin(specifier) && PORTABLE.includes(from) && !file.endsWith('.node.ts')) {
    return `${from} runs in a browser too, so it may not import ${specifier}.`;
  }
  if (NETWORK_MODULES.test(specifier) && !typesOnly && !mayUseNetwork(file)) {
    return `The app never reaches the network, so this file may not import ${specifier}.`;
  }
  const homes = PACKAGE_HOMES[specifier.split('/')[0] ?? ''];
  if (homes && !homes.includes(from)) return `Only ${homes.join(', ')} may import ${specifier}.`;
  return undefined;
}

/** @type {import('eslint').Rule.RuleModule} */
export const importRules = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    /** @param {{ source?: import('estree').Node | null, importKind?: string }} node */
    function check({ source, importKind }) {
      if (source?.type !== 'Literal' || typeof source.value !== 'string') return;
      const message = importProblem(context.filename, source.value, importKind === 'type');
      if (message) context.report({ node: source, message });
    }
    function checkGlobals() {
      const scope = context.sourceCode.scopeManager.globalScope;
      const declared = NETWORK_GLOBALS.flatMap((name) => scope?.set.get(name)?.references ?? []);
      for (const { identifier } of [...declared, ...(scope?.through ?? [])]) {
        if (!NETWORK_GLOBALS.includes(identifier.name)) continue;
        const message = `The app never reaches the network, so it may not use ${identifier.name}.`;
        context.report({ node: identifier, message });
      }
    }
    return {
      Program: checkGlobals,
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};
