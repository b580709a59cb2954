import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Exact } from './exact.tsx';

/** Its content is drawn only once it is opened. */
export function Details({ summary, children }: { summary: ReactNode; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <details className="details" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight aria-hidden />
        {summary}
      </summary>
      {open && children}
    </details>
  );
}

export function JsonDetails({ summary, value }: { summary: string; value: unknown }) {
  return (
    <Details summary={summary}>
      <pre className="code-block" tabIndex={0}>
        <Exact>{JSON.stringify(value, null, 2)}</Exact>
      </pre>
    </Details>
  );
}
