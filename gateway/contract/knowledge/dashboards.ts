import { z } from 'zod';
import { SAVED_LIMITS } from '../limits.ts';
import { count, plainName } from '../names.ts';
import { draft, live, read } from '../operation.ts';
import { knowledgeRead, knowledgeWrite } from './access.ts';
import { kb, onBranch } from './ontology.ts';
import { query, queryAnswer } from './query.ts';
import {
  problem,
  savedFacts,
  savedListInput,
  savedReference,
  savedResult,
  savedShape,
} from './saved.ts';

const tile = z.strictObject({
  title: plainName,
  kind: z
    .enum(['table', 'number', 'bar', 'line'])
    .describe('A number needs one aggregate; a chart needs a column of labels, then numbers'),
  query,
});
export type Tile = z.infer<typeof tile>;

export const dashboard = z.strictObject({
  ...savedShape,
  tiles: z
    .array(tile)
    .min(1)
    .max(SAVED_LIMITS.tiles)
    .refine(
      (tiles) => new Set(tiles.map(({ title }) => title)).size === tiles.length,
      'each tile needs a title of its own',
    ),
});

const PUBLISH = 'dashboard_publish';
const UNPUBLISH = 'dashboard_unpublish';

export const dashboardOperations = {
  'dashboard.save': draft({
    summary: 'Make or replace a dashboard. It is a draft unless `published` is true.',
    ...knowledgeWrite,
    commitClass: 'dashboard_draft',
    escalate: ({ published }) => (published ? PUBLISH : undefined),
    escalatesTo: [PUBLISH],
    reversible: true,
    input: z.strictObject({
      kb,
      ...dashboard.shape,
      published: z.boolean().optional().describe('Must be true to edit a published dashboard'),
    }),
    result: savedResult,
  }),
  'dashboard.publish': live({
    summary: 'Publish a draft dashboard.',
    ...knowledgeWrite,
    commitClass: PUBLISH,
    reversible: true,
    input: savedReference,
    result: savedResult,
  }),
  'dashboard.unpublish': live({
    summary: 'Make a published dashboard a draft again.',
    ...knowledgeWrite,
    commitClass: UNPUBLISH,
    reversible: true,
    input: savedReference,
    result: savedResult,
  }),
  'dashboard.delete': draft({
    summary: 'Delete a dashboard.',
    ...knowledgeWrite,
    commitClass: 'dashboard_draft',
    escalate: ({ published }) => (published ? UNPUBLISH : undefined),
    escalatesTo: [UNPUBLISH],
    reversible: true,
    input: savedReference.extend({
      published: z.boolean().optional().describe('Must be true to delete a published dashboard'),
    }),
    result: savedResult,
  }),
  'dashboard.list': read({
    summary: 'The dashboards, with their tiles.',
    ...knowledgeRead,
    input: savedListInput,
    result: z.strictObject({
      dashboards: z.array(
        z.strictObject({
          ...savedShape,
          ...savedFacts,
          published: z.boolean(),
          tiles: z.array(tile.extend({ problem })),
          /** How many more tiles it has, on data that the caller may not read. */
          withheld: count.optional(),
        }),
      ),
    }),
  }),
  'dashboard.tile': read({
    summary: 'The data of one tile of a dashboard, on main or a branch.',
    ...knowledgeRead,
    data: ['rows'],
    input: z.strictObject({ ...onBranch, name: plainName, tile: plainName.describe('Its title') }),
    result: queryAnswer,
  }),
};
