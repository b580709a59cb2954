import { z } from 'zod';
import { digest, filePath, plainName } from './names.ts';
import { user } from './operations/identity.ts';
import { policy } from './policy.ts';

/** It holds no passphrase and no key: each machine makes its own. */
const listedPerson = z.strictObject({
  name: plainName,
  roles: user.shape.roles,
  groups: user.shape.groups.default([]),
});

/** How every workspace of a fleet starts. */
export const profile = z.strictObject({
  name: plainName,
  policy,
  people: z.array(listedPerson).max(200),
});
export type Profile = z.infer<typeof profile>;

export const signedProfile = z.strictObject({
  format: z.literal('sallyport.profile.v1'),
  profile,
  signer: z.base64(),
  signature: z.base64(),
});
export type SignedProfile = z.infer<typeof signedProfile>;

/** A profile's file, and the fingerprint of its signer, which must have come by another route. */
export const profileChoice = z.strictObject({ path: filePath, fingerprint: digest });
export type ProfileChoice = z.infer<typeof profileChoice>;
