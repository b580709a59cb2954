import { formatNumber } from '../text/format.ts';
import { Button } from './button.tsx';

interface Props {
  offset: number;
  size: number;
  total: number;
  onChange: (offset: number) => void;
}

/** For a list that is read newest first. Shows nothing while one page holds it all. */
export function Pager({ offset, size, total, onChange }: Props) {
  if (total <= size && offset === 0) return null;
  return (
    <div className="row">
      <Button isDisabled={offset === 0} onPress={() => onChange(offset - size)}>
        Newer
      </Button>
      <Button isDisabled={offset + size >= total} onPress={() => onChange(offset + size)}>
        Older
      </Button>
      <span className="muted">{formatNumber(total)} in all</span>
    </div>
  );
}
