import { APPROVERS, type Role } from '../contract/roles.ts';

export function holdsAny(held: readonly Role[], wanted: readonly Role[]): boolean {
  return held.some((role) => wanted.includes(role));
}

/** The gate and the verifier both ask this, so they cannot disagree. */
export function mayApprove(user: { roles: readonly Role[]; disabled: boolean }): boolean {
  return !user.disabled && holdsAny(user.roles, APPROVERS);
}
