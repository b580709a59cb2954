import { useQuery } from '@tanstack/react-query';
import { request } from './bridge.ts';

/** The sample and the starter model, once their places are known. */
export function useSupplied() {
  return useQuery({ queryKey: ['supplied'], queryFn: () => request('supplied', {}) }).data;
}
