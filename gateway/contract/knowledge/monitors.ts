import { z } from 'zod';
import { SAVED_LIMITS } from '../limits.ts';
import { count, instant, plainName } from '../names.ts';
import { draft, inPerson, live, read } from '../operation.ts';
import { knowledgeRead, knowledgeWrite } from './access.ts';
import { kb, offset, onBranch } from './ontology.ts';
import { query, queryAnswer, row } from './query.ts';
import {
  problem,
  savedFacts,
  savedListInput,
  savedReference,
  savedResult,
  savedShape,
} from './saved.ts';

const threshold = z.strictObject({
  op: z.enum(['gt', 'gte', 'lt', 'lte', 'eq', 'ne']),
  value: z.number(),
});
export type Threshold = z.infer<typeof threshold>;

const watched = z.strictObject({
  query: query.omit({ sort: true, limit: true, offset: true }),
  threshold: threshold
    .optional()
    .describe(
      "Alert when the query's one aggregate, or else its count, crosses this. " +
        'Leave out to alert on each object that newly matches',
    ),
  everyMinutes: z.int().min(1).max(SAVED_LIMITS.longestEveryMinutes).optional(),
});
export type Watched = z.infer<typeof watched>;

export const monitor = z.strictObject({ ...savedShape, ...watched.shape });
export type Monitor = z.infer<typeof monitor>;

const alert = z.strictObject({
  id: count,
  monitor: z.string(),
  cause: z.enum(['crossing', 'match', 'problem']),
  /** When it came about, which after a missed run is earlier than when it was raised. */
  at: instant,
  version: count,
  message: z.string(),
  values: row,
  acknowledgedBy: z.string().optional(),
  acknowledgedAt: instant.optional(),
});
export type Alert = z.infer<typeof alert>;

const ACTIVATE = 'monitor_activate';
const DEACTIVATE = 'monitor_deactivate';

export const monitorOperations = {
  'monitor.save': draft({
    summary: 'Make or replace a monitor. It is a draft unless `enabled` is true.',
    ...knowledgeWrite,
    commitClass: 'monitor_draft',
    escalate: ({ enabled }) => (enabled ? ACTIVATE : undefined),
    escalatesTo: [ACTIVATE],
    reversible: true,
    input: z.strictObject({
      kb,
      ...monitor.shape,
      enabled: z.boolean().optional().describe('Must be true to edit an enabled monitor'),
    }),
    result: savedResult,
  }),
  'monitor.enable': live({
    summary: 'Switch a draft monitor on.',
    ...knowledgeWrite,
    commitClass: ACTIVATE,
    reversible: true,
    input: savedReference,
    result: savedResult,
  }),
  'monitor.disable': live({
    summary: 'Switch a monitor off. It stays as a draft, and its alerts stay.',
    ...knowledgeWrite,
    commitClass: DEACTIVATE,
    reversible: true,
    input: savedReference,
    result: savedResult,
  }),
  'monitor.delete': draft({
    summary: 'Delete a monitor. Its alerts stay.',
    ...knowledgeWrite,
    commitClass: 'monitor_draft',
    escalate: ({ enabled }) => (enabled ? DEACTIVATE : undefined),
    escalatesTo: [DEACTIVATE],
    reversible: true,
    input: savedReference.extend({
      enabled: z.boolean().optional().describe('Must be true to delete an enabled monitor'),
    }),
    result: savedResult,
  }),
  'monitor.list': read({
    summary: 'The monitors, with what each watches.',
    ...knowledgeRead,
    input: savedListInput,
    result: z.strictObject({
      monitors: z.array(
        monitor.extend({
          ...savedFacts,
          enabled: z.boolean(),
          checkedAt: instant.optional(),
          problem,
        }),
      ),
    }),
  }),
  'monitor.check': read({
    summary: 'Run a monitor now, on main or a branch, and raise nothing.',
    ...knowledgeRead,
    data: ['rows'],
    input: z.strictObject({ ...onBranch, name: plainName }),
    result: queryAnswer.extend({
      /** The objects or groups that match, or that are past the threshold. */
      matching: count,
      /** The alerts that it would raise if this were main. */
      wouldRaise: count,
    }),
  }),
  'monitor.alerts': read({
    summary: 'The alerts that monitors have raised, newest first.',
    ...knowledgeRead,
    data: ['alerts'],
    input: z.strictObject({
      kb,
      monitor: plainName.optional(),
      open: z.boolean().optional().describe('Only those that nobody has acknowledged'),
      limit: count.max(SAVED_LIMITS.alertsPerPage).optional(),
      offset,
    }),
    result: z.strictObject({ alerts: z.array(alert), total: count }),
  }),
  'monitor.acknowledge': inPerson({
    summary: 'Record that you have seen some alerts.',
    system: 'knowledge',
    roles: ['admin', 'operator', 'approver'],
    input: z
      .strictObject({
        kb,
        alerts: z.array(count).min(1).max(SAVED_LIMITS.alertsPerPage).optional().describe('By id'),
        monitor: plainName.optional().describe("Only this one's"),
        through: count.optional().describe('Every open alert up to this id'),
      })
      .refine(
        ({ alerts, through }) => (alerts === undefined) !== (through === undefined),
        'needs one of alerts and through',
      ),
    result: z.strictObject({ acknowledged: count }),
  }),
};
