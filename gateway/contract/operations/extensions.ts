import { z } from 'zod';
import { digest, filePath, nothing, plainName } from '../names.ts';
import { inPerson, live, read } from '../operation.ts';
import { denyRule } from '../policy.ts';
import { ADMINS } from '../roles.ts';
import { connectorName, launch } from './connectors.ts';
import { assistant } from './drawer.ts';

const folderName = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,23}$/, 'must be small letters, digits and hyphens');

const program = launch.pick({ command: true, timeoutSeconds: true });

/** A bundle's `extension.json`: all that it adds, and all that it needs. */
export const extensionManifest = z
  .strictObject({
    name: connectorName,
    version: plainName,
    description: z.string().max(500),
    server: program
      .extend({ folders: z.record(folderName, z.enum(['read', 'write'])).default({}) })
      .optional(),
    retriever: program.optional(),
    assistant: assistant.omit({ name: true }).optional(),
    rules: z.array(denyRule).max(100).default([]),
  })
  .refine(
    ({ server, retriever, assistant, rules }) =>
      server ?? retriever ?? assistant ?? rules.length > 0,
    'needs a server, a retriever, an assistant or rules',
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
const kbs = z.array(plainName).max(100).describe('The knowledgebases that its retriever ranks');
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
          kbs,
        }),
      ),
    }),
  }),
  'extension.inspect': read({
    summary: 'What a bundle adds and needs, and who signed it. Nothing of it is unpacked or run.',
    ...forAdmins,
    paths: ['path'],
    input: z.strictObject({ path: filePath }),
    result: z.strictObject({
      manifest: extensionManifest,
      fingerprint: digest,
      publisher: plainName.optional().describe('Absent if its key is not trusted'),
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
    input: z.strictObject({
      path: filePath,
      folders: z.record(folderName, filePath).default({}),
      kbs: kbs.default([]),
    }),
  }),
  'extension.revoke': inPerson({
    summary: 'Stop all that an extension runs or offers, at once. Its deny rules stay.',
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
