import type { InputOf } from '../../gateway/contract/catalog.ts';
import { showDone } from '../components/toasts.tsx';
import { call } from '../gateway/call.ts';
import { pickPath } from '../gateway/files.ts';
import { formatCount } from '../text/format.ts';

const FILTERS = [
  { name: 'CSV', extensions: ['csv'] },
  { name: 'Excel', extensions: ['xlsx'] },
];

export async function exportRows(query: InputOf<'ontology.query'>): Promise<void> {
  const suggestedName = `${query.type.replaceAll(/[\\/]/g, '-')}.csv`;
  const path = await pickPath({
    kind: 'new',
    title: 'Export these rows',
    suggestedName,
    filters: FILTERS,
  });
  if (!path) return;
  const { rows } = await call('ontology.export', { ...query, path });
  showDone(`Saved ${formatCount(rows, 'row')} as ${path}`);
}
