import { keepPreviousData, queryOptions, skipToken, useQuery } from '@tanstack/react-query';
import type { InputOf, OperationName } from '../../gateway/contract/catalog.ts';
import { call } from './call.ts';

export function operationQuery<Name extends OperationName>(
  operation: Name,
  input: InputOf<Name> | undefined,
  asGuest = false,
) {
  return queryOptions({
    queryKey: [operation, input, asGuest],
    queryFn: input === undefined ? skipToken : () => call(operation, input, { asGuest }),
  });
}

/**
 * A read that stays current: it runs again when the gateway says that something changed. With no
 * input it waits. `keepPrevious` leaves the last answer on screen while a new input is read.
 */
export function useOperation<Name extends OperationName>(
  operation: Name,
  input: InputOf<Name> | undefined,
  { keepPrevious = false, asGuest = false } = {},
) {
  const placeholderData = keepPrevious ? keepPreviousData : undefined;
  return useQuery({ ...operationQuery(operation, input, asGuest), placeholderData });
}
