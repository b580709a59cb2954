import { Database } from 'lucide-react';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { Empty } from '../components/states.tsx';
import { useHolds } from '../gateway/use-holds.ts';
import { FirstData } from './first-data.tsx';

export function NoData({ title = 'No data yet' }: { title?: string }) {
  const operator = useHolds(OPERATORS);
  return (
    <Empty icon={Database} title={title} action={operator && <FirstData />}>
      {operator
        ? 'You will see what was found in the files before anything is imported.'
        : 'An operator can import some.'}
    </Empty>
  );
}
