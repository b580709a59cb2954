import { isDeepStrictEqual } from 'node:util';
import { type Document, isMap, isSeq, parse, parseDocument } from 'yaml';
import { SallyportError } from '../../contract/errors.ts';
import { isJsonObject } from '../../contract/json.ts';
import { ANALYSIS_LIMITS } from '../../contract/limits.ts';
import type { ImporterKind, WorldImport } from '../../contract/operations/analysis.ts';
import { readWorld } from '../world/read-world.ts';
import type { TextFile } from '../world/yaml-file.ts';
import { importMcp } from './import-mcp.ts';
import { importGitHubScopes, importSlackScopes } from './import-scopes.ts';
import { importWorkflows } from './import-workflows.ts';
import { worldText } from './imported.ts';

/** Each with the name that it gives its system, unless it is told another. */
export const IMPORTERS = {
  workflows: { run: importWorkflows, system: 'github' },
  'github-scopes': { run: importGitHubScopes, system: 'github' },
  'slack-scopes': { run: importSlackScopes, system: 'slack' },
  mcp: { run: importMcp, system: 'mcp' },
} satisfies Record<ImporterKind, unknown>;

export interface ImportJob {
  kind: ImporterKind;
  files: TextFile[];
  system?: string;
  world: string;
}

/** In place, so that the admin's own comments and order stay. */
function add(document: Document, path: string[], value: unknown): void {
  const node: unknown = document.getIn(path, true);
  if (isMap(node) && isJsonObject(value)) {
    for (const [key, inner] of Object.entries(value)) add(document, [...path, key], inner);
  } else if (isSeq(node) && Array.isArray(value)) {
    const had = node.toJS(document) as unknown[];
    const fresh = value.filter((item) => !had.some((other) => isDeepStrictEqual(item, other)));
    for (const item of fresh) node.add(document.createNode(item));
  } else document.setIn(path, document.createNode(value));
}

/** The world's text with the files' entries added. An entry that differs from its own is refused. */
export function importWorld({ kind, files, system, world }: ImportJob): WorldImport {
  const importer = IMPORTERS[kind];
  const imported = importer.run(files, system ?? importer.system);
  const text = worldText(imported);
  readWorld([
    { name: 'the import', text },
    { name: 'world', text: world },
  ]);
  const document = parseDocument(world);
  for (const [section, entries] of Object.entries(parse(text) as Record<string, unknown>)) {
    add(document, [section], entries);
  }
  const joined = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  if (joined.length <= ANALYSIS_LIMITS.worldChars) {
    return { world: joined, unknown: imported.unknown };
  }
  throw new SallyportError(
    'too_large',
    `The world would pass ${ANALYSIS_LIMITS.worldChars} characters, the most that a workspace keeps. Import fewer files, or check it with the command line.`,
  );
}
