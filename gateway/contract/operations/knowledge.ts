import { z } from 'zod';
import { diffEntry } from '../action.ts';
import { cell } from '../json.ts';
import { knowledgeRead, knowledgeWrite } from '../knowledge/access.ts';
import { changes } from '../knowledge/changes.ts';
import { dashboardOperations } from '../knowledge/dashboards.ts';
import { definitionOperations } from '../knowledge/definitions.ts';
import { documentOperations } from '../knowledge/documents.ts';
import { monitorOperations } from '../knowledge/monitors.ts';
import {
  branch,
  branchName,
  kb,
  linkShape,
  offset,
  onBranch,
  propertyName,
  typeName,
  typeShape,
  version,
} from '../knowledge/ontology.ts';
import { extractionOperations } from '../knowledge/extraction.ts';
import { query, queryAnswer, row } from '../knowledge/query.ts';
import { columnType } from '../knowledge/reading.ts';
import {
  columnLabels,
  importInput,
  readers,
  source,
  sourceReference,
} from '../knowledge/sources.ts';
import { suggestOperations } from '../knowledge/suggest.ts';
import { workflowOperations } from '../knowledge/workflows.ts';
import { count, digest, filePath, instant, nothing, plainName } from '../names.ts';
import { draft, inPerson, live, read } from '../operation.ts';
import { ADMINS, EVERYONE, OPERATORS } from '../roles.ts';

const system = 'knowledge';
const limit = z.int().min(1).max(1000).optional();
const newVersion = z.strictObject({ version: count });

const kbOperations = {
  'kb.create': inPerson({
    summary: 'Make an empty knowledgebase.',
    system,
    roles: OPERATORS,
    input: z.strictObject({ name: plainName }),
    result: z.strictObject({ kb: z.string() }),
  }),
  'kb.list': read({
    summary: 'Every knowledgebase.',
    system,
    roles: EVERYONE,
    input: nothing,
    result: z.strictObject({
      kbs: z.array(z.strictObject({ name: z.string(), createdAt: instant })),
    }),
  }),
  'kb.describe': read({
    summary: 'Sum up a knowledgebase: its types, links, documents and branches.',
    ...knowledgeRead,
    input: z.strictObject({ kb }),
    result: z.strictObject({
      kb: z.string(),
      version: count,
      /** Of all that is live. Work on a branch never changes it. Not given to agents. */
      digest: digest.optional(),
      objects: count,
      links: count,
      documents: count,
      branches: z.array(z.string()),
      types: z.array(
        typeShape.pick({ name: true, description: true, key: true }).extend({ objects: count }),
      ),
    }),
  }),
};

const sourceOperations = {
  'source.import': live({
    summary: 'Import a file or a folder, as new types or into existing ones.',
    ...knowledgeWrite,
    commitClass: 'source_import',
    // Its own class, so that a pre-approval of plain imports does not cover a choice of labels.
    escalate: ({ columns, files, readers, trusted }) =>
      [columns, files, readers, trusted].some((choice) => choice !== undefined)
        ? 'source_import_labelled'
        : undefined,
    reversible: true,
    paths: ['path'],
    input: importInput,
    result: z.strictObject({ sources: z.array(source) }),
  }),
  'source.list': read({
    summary: 'The files that were imported or refused.',
    ...knowledgeRead,
    input: z.strictObject({
      kb,
      all: z.boolean().optional().describe('Also those replaced, withdrawn or purged'),
      offset,
    }),
    result: z.strictObject({ sources: z.array(source), total: count }),
  }),
  'source.labels': read({
    summary: 'Who may read a source, and what agents see of each column.',
    system,
    roles: EVERYONE,
    input: z.strictObject({ kb, source: sourceReference }),
    result: z.strictObject({
      readers,
      trusted: z.boolean(),
      columns: z.array(columnLabels.extend({ column: z.string(), table: z.string() })),
    }),
  }),
  'source.relabel': live({
    summary: 'Change who may read a source, or what agents see of its columns.',
    system,
    roles: ADMINS,
    administration: true,
    commitClass: 'label_change',
    reversible: false,
    input: z.strictObject({
      kb,
      source: sourceReference,
      readers: readers.optional(),
      trusted: z.boolean().optional(),
      columns: z
        .array(columnLabels.partial().extend({ column: propertyName, table: typeName.optional() }))
        .optional(),
    }),
    result: nothing,
  }),
  'source.withdraw': live({
    summary: 'Take a source out of use. It can be brought back by undo.',
    ...knowledgeWrite,
    commitClass: 'source_withdraw',
    reversible: true,
    input: z.strictObject({ kb, source: sourceReference }),
    result: newVersion,
  }),
  'source.purge': live({
    summary: "Erase a source's content from the knowledgebase for good. Its hash is kept.",
    system,
    roles: ADMINS,
    administration: true,
    commitClass: 'source_purge',
    erases: true,
    reversible: false,
    input: z.strictObject({ kb, source: sourceReference }),
    result: newVersion,
  }),
};

const ontologyOperations = {
  'ontology.get': read({
    summary: 'The object types, with their properties, keys and links.',
    ...knowledgeRead,
    input: z.strictObject({
      ...onBranch,
      type: typeName.optional().describe('Only this type and its links'),
      includeHidden: z.boolean().optional(),
      offset,
    }),
    result: z.strictObject({
      version: count,
      types: z.array(typeShape),
      links: z.array(linkShape),
    }),
  }),
  'ontology.query': read({
    summary: 'Find, count or add up objects: filter, follow links, group, aggregate, sort, page.',
    ...knowledgeRead,
    data: ['rows'],
    input: z.strictObject({ ...onBranch, ...query.shape }),
    result: queryAnswer,
  }),
  'ontology.resolve': read({
    summary: 'Find the objects that a name or a key refers to, best match first.',
    ...knowledgeRead,
    data: ['matches'],
    input: z.strictObject({
      ...onBranch,
      text: z.string().min(1).max(500),
      type: typeName.optional(),
      exact: z.boolean().optional().describe('Only values that are the whole text, in any case'),
      limit,
    }),
    result: z.strictObject({
      matches: z.array(
        z.strictObject({
          type: z.string(),
          /** The object's key, as `OrderID = 10248`, where its type has one. */
          key: z.string().nullable(),
          property: z.string(),
          value: cell,
          match: z.enum(['exact', 'prefix', 'partial']),
        }),
      ),
    }),
  }),
  'ontology.profile': read({
    summary: "One property's range, empty and distinct counts, and commonest values.",
    ...knowledgeRead,
    data: ['range', 'commonest'],
    input: z.strictObject({ ...onBranch, type: typeName, property: propertyName }),
    result: z.strictObject({
      type: columnType,
      objects: count,
      empty: count,
      distinct: count,
      range: z.array(z.strictObject({ min: cell, max: cell, mean: cell })),
      commonest: z.array(z.strictObject({ value: cell, count })),
    }),
  }),
  'ontology.correct': draft({
    summary: 'Change types, properties, keys, links or values. With no branch, it changes main.',
    ...knowledgeWrite,
    commitClass: 'correction_draft',
    escalatesTo: ['correction_apply_active', 'instance_keys_active', 'correction_with_keys_active'],
    escalate: ({ branch, changes }) => {
      if (branch !== undefined) return undefined;
      // A mixed list is no key change, or a pre-approval of keys would cover anything beside one.
      const keys = changes.filter(({ kind }) => kind === 'set_key').length;
      if (keys === 0) return 'correction_apply_active';
      return keys === changes.length ? 'instance_keys_active' : 'correction_with_keys_active';
    },
    reversible: true,
    input: z.strictObject({ ...onBranch, changes }),
    result: z.strictObject({
      applied: z.array(z.string()),
      version: count.optional(),
      branch: z.string().optional(),
    }),
  }),
  'ontology.history': read({
    summary: 'The versions of main, newest first, with who made each and why.',
    ...knowledgeRead,
    input: z.strictObject({ kb, limit, offset }),
    result: z.strictObject({ versions: z.array(version), total: count }),
  }),
  'ontology.conflicts': read({
    summary: 'Fixes to single values that their source has changed or dropped since.',
    system,
    roles: EVERYONE,
    input: z.strictObject(onBranch),
    result: z.strictObject({
      conflicts: z.array(
        z.strictObject({
          type: z.string(),
          property: z.string(),
          object: row,
          replaced: cell,
          fix: cell,
          /** What the source says now, which is what shows. Absent if the object is gone. */
          source: cell.optional(),
        }),
      ),
    }),
  }),
  'ontology.export': inPerson({
    summary: 'Write a type, or the whole answer to a query, to a new .csv or .xlsx file.',
    system,
    roles: EVERYONE,
    idempotent: false,
    paths: ['path'],
    input: z.strictObject({ ...onBranch, ...query.shape, path: filePath }),
    result: z.strictObject({ path: z.string(), rows: count }),
  }),
};

const named = z.strictObject({ branch: z.string() });

const branchOperations = {
  'branch.create': draft({
    summary: 'Start a branch, to try changes without touching main.',
    ...knowledgeWrite,
    commitClass: 'branch_create',
    reversible: true,
    input: z.strictObject({ kb, name: branchName }),
    result: named,
  }),
  'branch.list': read({
    summary: 'The live branches, and when each expires.',
    ...knowledgeRead,
    input: z.strictObject({ kb }),
    result: z.strictObject({ branches: z.array(branch) }),
  }),
  'branch.diff': read({
    summary: 'How a branch differs from main, and where the two conflict.',
    ...knowledgeRead,
    input: z.strictObject({ kb, branch: branchName, offset }),
    result: z.strictObject({
      conflicts: z.array(z.string()),
      diff: z.array(diffEntry),
      changes: z.array(z.string()),
    }),
  }),
  'branch.promote': live({
    summary: "Make a branch's changes live on main, and close the branch.",
    ...knowledgeWrite,
    commitClass: 'branch_promote',
    reversible: true,
    input: z.strictObject({
      kb,
      branch: branchName,
      onConflict: z.enum(['keep_main', 'keep_branch']).optional(),
    }),
    result: newVersion,
  }),
  'branch.discard': draft({
    summary: 'Close a branch and drop its changes.',
    ...knowledgeWrite,
    commitClass: 'branch_discard',
    reversible: true,
    input: z.strictObject({ kb, branch: branchName }),
    result: named,
  }),
};

export const knowledgeOperations = {
  ...kbOperations,
  ...sourceOperations,
  ...documentOperations,
  ...ontologyOperations,
  ...suggestOperations,
  ...extractionOperations,
  ...branchOperations,
  ...monitorOperations,
  ...dashboardOperations,
  ...workflowOperations,
  ...definitionOperations,
};
