import { useEffect, useState } from 'react';

/** Longer than a double click, and far shorter than reading a card. */
const STEADY_MS = 600;

/** False just after `shown` changes, so that a click meant for something else signs nothing. */
export function useSteady(shown: string | undefined): boolean {
  const [steady, setSteady] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSteady(shown), STEADY_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return shown !== undefined && steady === shown;
}
