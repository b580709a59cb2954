import { QueryClient } from '@tanstack/react-query';

export const queryClient = new QueryClient({
  defaultOptions: {
    // By default the library pauses whenever the machine is offline, which here is always.
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false, gcTime: 30_000 },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

/** Reads again whatever is on screen. */
export function refresh(): Promise<void> {
  return queryClient.invalidateQueries();
}
