import { canonicalJson } from './canonical-json.ts';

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
