import { z } from 'zod';
import { visibility } from '../labels.ts';
import { count, instant, plainName } from '../names.ts';
import { columnType } from './reading.ts';

/** The exact name of something that exists. A file may have named it, so it need not be plain. */
export const existingName = z.string().min(1).max(1000);
export const kb = plainName.describe('The knowledgebase');
export const typeName = existingName.describe('An object type');
export const propertyName = existingName.describe('A property');
export const offset = count.optional().describe('How many to skip');

export const branchName = plainName
  .refine(
    (name) => name.normalize('NFKC').trim().toLowerCase() !== 'main',
    'main is not a branch; leave "branch" out to mean main',
  )
  .describe('A branch');

/** The start of every input that may look at a branch in place of main. */
export const onBranch = { kb, branch: branchName.optional() };

export const linkEnd = z.strictObject({
  type: typeName,
  properties: z.array(propertyName).min(1).max(8),
});

const propertyShape = z.strictObject({
  name: z.string(),
  type: columnType,
  description: z.string().optional(),
  /** The formula of a derived property. */
  formula: z.string().optional(),
  /** Given when agents do not see it in full. */
  visibility: visibility.optional(),
  hidden: z.literal(true).optional(),
});

export const typeShape = z.strictObject({
  name: z.string(),
  description: z.string().optional(),
  /** Empty until a key is set. */
  key: z.array(z.string()),
  objects: count.optional(),
  properties: z.array(propertyShape),
  /** For a person, on a type that extraction filled. */
  extracted: z
    .strictObject({
      sources: z.array(count),
      /** The properties that cite a row's passage, by their names now. */
      document: z.string(),
      passage: z.string(),
    })
    .optional(),
  hidden: z.literal(true).optional(),
});
export type TypeShape = z.infer<typeof typeShape>;

export const linkShape = z.strictObject({
  from: linkEnd,
  to: linkEnd,
  /** What a query on the `from` type calls it. */
  name: z.string().optional(),
  /** What a query on the `to` type calls it. */
  reverseName: z.string().optional(),
});
export type LinkShape = z.infer<typeof linkShape>;

export const version = z.strictObject({
  version: count,
  at: instant,
  action: z.string(),
  author: z.string(),
  approver: z.string().optional(),
  reason: z.string().optional(),
  changes: z.array(z.string()),
});

export const branch = z.strictObject({
  name: z.string(),
  author: z.string(),
  createdAt: instant,
  expiresAt: instant,
  /** Given in the last days before it expires. */
  warning: z.string().optional(),
  /** The version of main that it was started from. */
  base: count,
  changes: count,
});
