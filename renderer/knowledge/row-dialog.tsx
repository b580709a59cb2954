import type { Row } from '../../gateway/contract/knowledge/query.ts';
import { CloseRow, Dialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { CellText } from './cell-text.tsx';

interface Props {
  title: string;
  columns: { name: string }[];
  row: Row;
  onClose: () => void;
}

/** Every value of one row, whole: the grid cuts a long one short. */
export function RowDialog({ title, columns, row, onClose }: Props) {
  return (
    <Dialog wide title={title} onClose={onClose}>
      <dl className="facts row-values" tabIndex={0}>
        {columns.map(({ name }) => (
          <div key={name}>
            <dt>
              <Exact>{name}</Exact>
            </dt>
            <dd>
              <CellText value={row[name] ?? null} />
            </dd>
          </div>
        ))}
      </dl>
      <CloseRow onClose={onClose} />
    </Dialog>
  );
}
