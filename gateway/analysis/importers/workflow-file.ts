import { z } from 'zod';

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const texts = z.union([text.transform((one) => [one]), z.array(text)]);
const defaults = z.object({ run: z.object({ shell: text.optional() }).optional() }).optional();

const step = z.looseObject({ run: text.optional(), uses: text.optional(), shell: text.optional() });
export type WorkflowStep = z.infer<typeof step>;

const job = z.looseObject({
  needs: texts.default([]),
  uses: text.optional(),
  defaults,
  steps: z.array(step).default([]),
});
export type WorkflowJob = z.infer<typeof job>;

const trigger = z.union([
  z.object({ workflows: texts.optional(), inputs: z.unknown().optional() }),
  z.union([z.null(), z.array(z.unknown())]).transform(() => ({})),
]);
type Trigger = { workflows?: string[]; inputs?: unknown };

export const workflowFile = z.looseObject({
  name: text.optional(),
  on: z
    .union([
      texts.transform((names) => Object.fromEntries(names.map((name) => [name, {}]))),
      z.record(z.string(), trigger),
    ])
    .transform((triggers): Record<string, Trigger> => triggers),
  defaults,
  // Null when every job has been commented out.
  jobs: z.record(z.string().regex(/^[\w-]{1,100}$/), job).nullable(),
});
export type WorkflowFile = z.infer<typeof workflowFile>;

/** Keys that are read, or that can only make a job run less often, or do less. Any other is listed. */
export const UNDERSTOOD_KEYS = {
  workflow: 'name run-name on env defaults concurrency permissions jobs'.split(' '),
  job: `name needs uses with secrets if runs-on env defaults steps strategy outputs concurrency
    permissions timeout-minutes continue-on-error`.split(/\s+/),
  step: 'id name run uses with env if shell working-directory timeout-minutes continue-on-error'.split(
    ' ',
  ),
};
