import type { Role } from '../../gateway/contract/roles.ts';
import { holdsAny } from '../../gateway/formats/role-rules.ts';
import { useOperation } from './use-operation.ts';

/** Only decides what to offer. The gate decides what is allowed. */
export function useHolds(roles: readonly Role[]): boolean {
  const me = useOperation('user.current', {}).data;
  return me !== undefined && holdsAny(me.roles, roles);
}
