import { useEffect, useState } from 'react';
import type { Query } from '../../gateway/contract/knowledge/query.ts';

const TYPING_MS = 250;

/** So that a query on a large table does not run for each key that is pressed. */
export function useSettled(query: Query | undefined): Query | undefined {
  const text = JSON.stringify(query ?? null);
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return (JSON.parse(settled) as Query | null) ?? undefined;
}
