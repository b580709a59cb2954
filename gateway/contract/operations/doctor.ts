import { z } from 'zod';
import { acceptanceFile, acceptanceOutcome, doctorCheck, thresholds } from '../acceptance.ts';
import { filePath } from '../names.ts';
import { inPerson } from '../operation.ts';
import { ADMINS } from '../roles.ts';

export const doctorOperations = {
  'doctor.run': inPerson({
    summary: 'Test this machine, and write a signed acceptance report to a new file.',
    system: 'workspace',
    roles: ADMINS,
    idempotent: false,
    paths: ['path', 'publisherKey', 'model'],
    input: z.strictObject({
      path: filePath,
      publisherKey: filePath.optional().describe('To check who signed the installed files'),
      model: filePath.optional().describe('A GGUF file, in place of the default model'),
      only: z.array(doctorCheck).min(1).optional(),
      thresholds: thresholds.prefault({}),
    }),
    result: acceptanceFile.extend({ path: z.string(), outcome: acceptanceOutcome }),
  }),
};
