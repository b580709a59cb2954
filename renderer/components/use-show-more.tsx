import { useState } from 'react';
import { formatCount } from '../text/format.ts';
import { Button } from './button.tsx';

const PAGE = 100;

/** The start of a list that may be long, and a button that says how much is not shown yet. */
export function useShowMore<Item>(items: readonly Item[], noun: string) {
  const [count, setCount] = useState(PAGE);
  const left = items.length - count;
  return {
    shown: items.slice(0, count),
    more: left > 0 && (
      <Button onPress={() => setCount(count + PAGE)}>
        Show more ({formatCount(left, noun)} not shown)
      </Button>
    ),
  };
}
