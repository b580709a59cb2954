import type { ResultOf } from '../../gateway/contract/catalog.ts';
import { refresh } from '../gateway/query-client.ts';
import { showTable, useChosen } from '../knowledge/place.ts';

/** Goes to the table on its branch, once the list of branches has that branch. */
export async function showExtracted({ branch, type }: ResultOf<'extraction.start'>): Promise<void> {
  await refresh();
  useChosen.setState({ branch });
  showTable(type);
}
