import { APPROVERS, OPERATORS } from '../../gateway/contract/roles.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';

/** The id of the list's entry for them all. No monitor's name starts with a space. */
export const ALL_ALERTS = ' alerts';

export function useOpenAlerts(kb: string): number {
  return useOperation('monitor.alerts', { kb, open: true, limit: 0 }).data?.total ?? 0;
}

export function useMayAcknowledge(): boolean {
  return useHolds([...OPERATORS, ...APPROVERS]);
}
