import { ArrowRight } from 'lucide-react';
import type { DiffEntry } from '../../gateway/contract/action.ts';
import type { Cell } from '../../gateway/contract/json.ts';
import { Exact } from '../components/exact.tsx';
import { useShowMore } from '../components/use-show-more.tsx';

function Side({ value, as: Tag }: { value: Cell; as: 'del' | 'ins' }) {
  if (value === null || value === '')
    return <span className="diff-none">{value === null ? 'none' : 'empty text'}</span>;
  return (
    <Tag>
      <Exact>{String(value)}</Exact>
    </Tag>
  );
}

function Line({
  subject,
  before,
  after,
  sample,
}: {
  subject: string;
  before: Cell;
  after: Cell;
  sample?: boolean;
}) {
  return (
    <tr className={sample ? 'diff-sample' : undefined}>
      <th scope="row">
        <Exact>{subject}</Exact>
      </th>
      <td>
        <Side as="del" value={before} />
      </td>
      <td>
        <div className="diff-after">
          <ArrowRight aria-hidden />
          <span>
            <Side as="ins" value={after} />
          </span>
        </div>
      </td>
    </tr>
  );
}

export function Diff({ entries }: { entries: DiffEntry[] }) {
  const { shown, more } = useShowMore(entries, 'change');
  if (entries.length === 0) return null;
  return (
    <>
      <div className="table-frame">
        <table className="table diff" aria-label="Before and after">
          <thead>
            <tr>
              <th scope="col">What changes</th>
              <th scope="col">Before</th>
              <th scope="col">After</th>
            </tr>
          </thead>
          {shown.map(({ samples = [], ...entry }, index) => (
            <tbody key={index}>
              <Line {...entry} />
              {samples.map(({ object, ...values }, index) => (
                <Line key={index} sample subject={object} {...values} />
              ))}
            </tbody>
          ))}
        </table>
      </div>
      {more}
    </>
  );
}
