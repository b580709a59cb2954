import { z } from 'zod';
import { TRANSPORT_LIMITS } from '../limits.ts';
import { nothing } from '../names.ts';
import { inPerson, live, read } from '../operation.ts';
import { ADMINS, EVERYONE } from '../roles.ts';

const system = 'workspace';
const port = z.int().min(TRANSPORT_LIMITS.lowestPort).max(TRANSPORT_LIMITS.highestPort);

export const listenerOperations = {
  'listener.status': read({
    summary: "Whether the desktop app's HTTP listener is switched on, and where it listens.",
    system,
    roles: EVERYONE,
    exempt: true,
    input: nothing,
    result: z.strictObject({
      /** Absent while it is switched off, or locked off. */
      port: port.optional(),
      /** While it is on, either this or `problem` is present. */
      url: z.string().optional(),
      problem: z.string().optional(),
    }),
  }),
  'listener.enable': live({
    summary: 'Have the desktop app serve the HTTP API and MCP on this port of 127.0.0.1.',
    system,
    roles: ADMINS,
    administration: true,
    commitClass: 'listener_enable',
    reversible: false,
    input: z.strictObject({ port }),
    result: nothing,
  }),
  'listener.disable': inPerson({
    summary: "Switch the desktop app's HTTP listener off at once, and drop its connections.",
    system,
    roles: ADMINS,
    exempt: true,
    urgent: true,
    input: nothing,
    result: nothing,
  }),
};
