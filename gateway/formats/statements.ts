import { canonicalJson } from './canonical-json.ts';
import type { TreeHead } from './merkle.ts';

function statement(purpose: string, fields: object): Uint8Array {
  return new TextEncoder().encode(canonicalJson({ purpose, ...fields }));
}

/** The bytes that an approver signs with their own key. */
export function approvalStatement(workspace: string, action: string, digest: string): Uint8Array {
  return statement('sallyport.approval.v1', { workspace, action, digest });
}

/** The bytes that a session's owner signs to pre-approve a commit class. */
export function grantStatement(
  workspace: string,
  session: string,
  { grant, commitClass, uses, terms }: SignedGrant,
): Uint8Array {
  return statement('sallyport.grant.v1', { workspace, session, grant, commitClass, uses, terms });
}

interface SignedGrant {
  grant: string;
  commitClass: string;
  uses?: number;
  terms: string;
}

/** The bytes with which a workspace's key names its successor, after the log `before`. */
export function rotationStatement(workspace: string, before: TreeHead, signingKey: string) {
  return statement('sallyport.rotation.v1', { workspace, ...before, signingKey });
}

/** The bytes with which a user's provisional key names the one that only they can open. */
export function handoverStatement(workspace: string, user: string, publicKey: string): Uint8Array {
  return statement('sallyport.handover.v1', { workspace, user, publicKey });
}

/** The bytes that put a register's HMAC under the signature, for those who cannot compute it. */
export function hmacStatement(hmac: string): Uint8Array {
  return statement('sallyport.register-hmac.v1', { hmac });
}

/** The bytes that close a log export: its first line and its last. */
export function sealStatement(header: object, seal: object): Uint8Array {
  return statement('sallyport.seal.v1', { header, seal });
}

/** The bytes that a publisher signs: a manifest, the hash of its files, and their own key. */
export function extensionStatement(signed: object): Uint8Array {
  return statement('sallyport.extension.v1', signed);
}

/** The bytes that whoever sets a fleet up signs. */
export function profileStatement(profile: object): Uint8Array {
  return statement('sallyport.profile.v1', { profile });
}

/** The bytes with which a workspace's key signs the doctor's report. */
export function acceptanceStatement(acceptance: object): Uint8Array {
  return statement('sallyport.acceptance.v1', { acceptance });
}
