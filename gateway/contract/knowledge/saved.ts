import { z } from 'zod';
import { instant, note, plainName } from '../names.ts';
import { kb, offset, onBranch } from './ontology.ts';

/** What monitors, dashboards and workflows have in common. */
export const savedShape = { name: plainName, description: note.optional() };
export const savedReference = z.strictObject({ kb, name: plainName });
export const savedResult = z.strictObject({ name: z.string() });
export const savedListInput = z.strictObject({
  ...onBranch,
  name: plainName.optional().describe('Only this one'),
  offset,
});
export const savedFacts = { author: z.string(), savedAt: instant };
/** Why it cannot run as the ontology now stands. */
export const problem = z.string().optional();
