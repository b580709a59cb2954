import { z } from 'zod';
import { cell } from '../json.ts';
import { KNOWLEDGE_LIMITS } from '../limits.ts';
import { note, plainName } from '../names.ts';
import { linkEnd, propertyName, typeName } from './ontology.ts';
import { formula, ownFilter } from './query.ts';
import { columnType, readingChoices } from './reading.ts';

const type = typeName;
const property = propertyName;
const object = z
  .record(propertyName, cell)
  .describe('Values that pick out one object, such as its key: {"OrderID": 10248}');

function kind<Kind extends string, Shape extends z.ZodRawShape>(name: Kind, shape: Shape) {
  return z.strictObject({ kind: z.literal(name), ...shape });
}

export const change = z.discriminatedUnion('kind', [
  kind('rename_property', { type, property, to: plainName }),
  kind('rename_type', { type, to: plainName }),
  kind('retype_property', {
    type,
    property,
    to: columnType,
    dateOrder: readingChoices.shape.dateOrder,
    decimalMark: readingChoices.shape.decimalMark,
  }),
  kind('hide_property', { type, property }),
  kind('show_property', { type, property }),
  kind('hide_type', { type }),
  kind('show_type', { type }),
  kind('describe_property', { type, property, description: note }),
  kind('describe_type', { type, description: note }),
  kind('set_key', { type, properties: z.array(property).max(8) }),
  kind('add_link', {
    from: linkEnd,
    to: linkEnd,
    name: plainName.optional(),
    reverseName: plainName.optional(),
  }),
  kind('remove_link', { from: linkEnd, to: linkEnd }),
  kind('derive_property', { type, name: plainName, formula }),
  kind('remove_property', { type, property }).describe('Only a derived property can be removed'),
  kind('map_values', {
    type,
    property,
    mapping: z
      .array(z.strictObject({ from: cell, to: cell }))
      .min(1)
      .max(KNOWLEDGE_LIMITS.listValues),
  }),
  kind('trim_values', { type, property }),
  kind('replace_text', { type, property, find: note.min(1), replacement: note }),
  kind('split_property', {
    type,
    property,
    separator: z.string().min(1).max(20),
    into: z.array(plainName).min(2).max(20).describe('New properties; the last takes the rest'),
  }),
  kind('fix_object', { type, object, property, value: cell }),
  kind('drop_fix', { type, object, property }).describe("Go back to the source's value"),
  kind('fix_matching', { type, where: ownFilter, property, value: cell }),
  kind('merge_objects', { type, keep: object, duplicates: z.array(object).min(1).max(100) }),
  kind('remove_duplicates', {
    type,
    by: z.array(property).min(1).max(100).describe('Of objects that agree on these, one stays'),
  }),
]);
export type Change = z.infer<typeof change>;
export type ChangeOf<Kind extends Change['kind']> = Extract<Change, { kind: Kind }>;

export const changes = z.array(change).min(1).max(KNOWLEDGE_LIMITS.changesPerCall);
