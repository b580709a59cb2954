import { z } from 'zod';
import { cell } from '../json.ts';
import { KNOWLEDGE_LIMITS } from '../limits.ts';
import { count, filePath, note, plainName } from '../names.ts';
import { inPerson, live } from '../operation.ts';
import { EVERYONE, OPERATORS } from '../roles.ts';
import { dashboard } from './dashboards.ts';
import { monitor } from './monitors.ts';
import { existingName, kb, linkEnd } from './ontology.ts';
import { formula } from './query.ts';
import { columnType, readingChoices } from './reading.ts';
import { workflow } from './workflows.ts';

/** A correction to all of one property, as `ontology.correct` takes it, less its target. */
const rule = z.discriminatedUnion('kind', [
  readingChoices
    .pick({ dateOrder: true, decimalMark: true })
    .extend({ kind: z.literal('retype_property'), to: columnType }),
  z.strictObject({ kind: z.literal('trim_values') }),
  z.strictObject({ kind: z.literal('replace_text'), find: note.min(1), replacement: note }),
  z.strictObject({
    kind: z.literal('map_values'),
    mapping: z
      .array(z.strictObject({ from: cell, to: cell }))
      .min(1)
      .max(KNOWLEDGE_LIMITS.listValues),
  }),
]);
export type Rule = z.infer<typeof rule>;

const looks = { name: existingName, description: note.optional(), hidden: z.boolean().optional() };

const propertyDefinition = z.strictObject({
  ...looks,
  /** The header that it was imported from. A derived property has a formula instead. */
  column: existingName.optional(),
  formula: formula.optional(),
  rules: z.array(rule).max(KNOWLEDGE_LIMITS.rulesPerProperty).optional(),
});
export type PropertyDefinition = z.infer<typeof propertyDefinition>;

const typeDefinition = z.strictObject({
  ...looks,
  /** The name of the table that it was first imported from. */
  table: existingName,
  key: z.array(existingName).max(8),
  properties: z.array(propertyDefinition).max(KNOWLEDGE_LIMITS.propertiesPerType),
});
export type TypeDefinition = z.infer<typeof typeDefinition>;

export const DEFINITIONS_FORMAT = 'sallyport-definitions-1';

export const definitionsFile = z.strictObject({
  format: z.literal(DEFINITIONS_FORMAT),
  types: z.array(typeDefinition),
  links: z.array(
    z.strictObject({
      from: linkEnd,
      to: linkEnd,
      name: plainName.optional(),
      reverseName: plainName.optional(),
    }),
  ),
  monitors: z.array(monitor),
  dashboards: z.array(dashboard),
  workflows: z.array(workflow),
});
export type DefinitionsFile = z.infer<typeof definitionsFile>;

const tally = { monitors: count, dashboards: count, workflows: count };
const input = z.strictObject({ kb, path: filePath });

export const definitionOperations = {
  'definitions.export': inPerson({
    summary: 'Write the ontology, monitors, dashboards and workflows to a new file, with no rows.',
    system: 'knowledge',
    roles: EVERYONE,
    idempotent: false,
    paths: ['path'],
    input,
    result: z.strictObject({
      path: z.string(),
      types: count,
      ...tally,
      leftOut: z.array(z.string()),
    }),
  }),
  'definitions.import': live({
    summary:
      'Apply a file of definitions to the tables here. Monitors and dashboards come as drafts.',
    system: 'knowledge',
    roles: OPERATORS,
    commitClass: 'definitions_import',
    reversible: true,
    paths: ['path'],
    input,
    result: z.strictObject({ changes: count, ...tally, skipped: count }),
  }),
};
