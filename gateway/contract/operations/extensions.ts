import { z } from 'zod';
import { digest, filePath, nothing, plainName } from '../names.ts';
import { inPerson, live, read } from '../operation.ts';
import { denyRule } from '../policy.ts';
import { ADMINS } from '../roles.ts';
import { connectorName, launch } from './connectors.ts';

const folderName = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,23}$/, 'must be small letters, digits and hyphens');

/** A bundle's `extension.json`: all that it adds, and all that it needs. */
export const extensionManifest = z
  .strictObject({
    name: connectorName,
    version: plainName,
    description: z.string().max(500),
    server: launch
      .pick({ command: true, timeoutSeconds: true })
      .extend({ folders: z.record(folderName, z.enum(['read', 'write'])).default({}) })
      .optional(),
    rules: z.array(denyRule).max(100).default([]),
  })
  .refine(
    ({ server, rules }) => server !== undefined || rules.length > 0,
    'needs a server or rules',
  );
export type ExtensionManifest = z.infer<typeof extensionManifest>;

const forAdmins = { system: 'workspace', roles: ADMINS } as const;
const administration = {
  ...forAdmins,
  administration: true,
  reversible: false,
  result: nothing,
} as const;
const revocation = { ...forAdmins, exempt: true, urgent: true, result: nothing } as const;
const publisher = z.strictObject({ publisher: plainName });
const extension = z.strictObject({ extension: connectorName });

export const extensionOperations = {
  'extension.list': read({
    summary: 'The trusted publishers, and the installed extensions.',
    ...forAdmins,
    exempt: true,
    input: nothing,
    result: z.strictObject({
      publishers: z.array(z.strictObject({ name: plainName, fingerprint: digest })),
      extensions: z.array(
        z.strictObject({
          name: connectorName,
          state: z.enum(['installed', 'revoked', 'damaged']),
          publisher: plainName,
          manifest: extensionManifest.optional(),
        }),
      ),
    }),
  }),
  'publisher.trust': live({
    summary: "Trust a publisher's Ed25519 key, so that its bundles can be installed.",
    ...administration,
    commitClass: 'publisher_trust',
    input: publisher.extend({ publicKey: z.string().max(1000).describe('In PEM form') }),
  }),
  'publisher.revoke': inPerson({
    summary: 'Stop trusting a publisher, and revoke all its extensions, at once.',
    ...revocation,
    input: publisher,
  }),
  'extension.install': live({
    summary: 'Install a signed bundle, with a path for each folder that it asks for.',
    ...administration,
    commitClass: 'extension_install',
    paths: ['path'],
    input: z.strictObject({ path: filePath, folders: z.record(folderName, filePath).default({}) }),
  }),
  'extension.revoke': inPerson({
    summary: "Stop an extension's server and withdraw its tools, at once. Its deny rules stay.",
    ...revocation,
    input: extension,
  }),
  'extension.remove': live({
    summary: 'Remove an extension, and with it its deny rules.',
    ...administration,
    // Exempt, or an extension's rule could keep it in place.
    exempt: true,
    commitClass: 'extension_remove',
    input: extension,
  }),
};
