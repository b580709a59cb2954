import { ArrowRight } from 'lucide-react';
import type { DiffEntry } from '../../gateway/contract/action.ts';
import type { Cell } from '../../gateway/contract/json.ts';
import { Exact } from '../components/exact.tsx';
import { useShowMore } from '../components/use-show-more.tsx';

function Side({ value, as: Tag }: { value: Cell; as: 'del' | 'ins' }) {
  if (value === null || value === '') {
    return <span className="diff-none">{value === null ? 'none' : 'empty text'}</span>;
  }
  return (
    <Tag>
      <Exact>{String(value)}</Exact>
    </Tag>
  );
}

interface LineProps {
  subject: string;
  /** Left out when the whole diff only adds. */
  before?: Cell;
  after: Cell;
  sample?: boolean;
  /** It only counts the changes that the samples beneath it show. */
  counts?: boolean;
}

function Line({ subject, before, after, sample, counts }: LineProps) {
  return (
    <tr className={sample ? 'diff-sample' : undefined}>
      <th scope="row">
        <Exact>{subject}</Exact>
      </th>
      {before !== undefined && (
        <td>
          <div className="diff-before">
            {!counts && (
              <>
                <span>
                  <Side as="del" value={before} />
                </span>
                <ArrowRight aria-hidden />
              </>
            )}
          </div>
        </td>
      )}
      <td>{counts ? <span className="muted">{after}</span> : <Side as="ins" value={after} />}</td>
    </tr>
  );
}

export function Diff({ entries }: { entries: DiffEntry[] }) {
  const { shown, more } = useShowMore(entries, 'change');
  if (entries.length === 0) return null;
  const onlyAdds = entries.every(({ before, samples }) => before === null && !samples?.length);
  return (
    <>
      <div className="table-frame" tabIndex={0}>
        <table
          className={onlyAdds ? 'table diff diff-adds' : 'table diff'}
          aria-label="Before and after"
        >
          <thead>
            <tr>
              <th scope="col">{onlyAdds ? 'What is added' : 'What changes'}</th>
              {!onlyAdds && <th scope="col">Before</th>}
              <th scope="col">{onlyAdds ? 'Value' : 'After'}</th>
            </tr>
          </thead>
          {shown.map(({ samples = [], before, ...entry }, index) => (
            <tbody key={index}>
              <Line
                {...entry}
                before={onlyAdds ? undefined : before}
                counts={before === null && samples.length > 0}
              />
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
