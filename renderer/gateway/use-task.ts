import { useMutation } from '@tanstack/react-query';
import { refresh } from './query-client.ts';

/** Something a person starts: gives `mutate`, `isPending`, `error` and `data`, then refreshes. */
export function useTask<Result, Input = void>(work: (input: Input) => Promise<Result>) {
  return useMutation({ mutationFn: work, onSettled: () => void refresh() });
}
