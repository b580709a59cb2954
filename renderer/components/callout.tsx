import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

/** Amber is only for what waits on a person, and red only for what failed. */
export type Tone = 'neutral' | 'good' | 'waiting' | 'failed';

const ICONS = { neutral: Info, good: CircleCheck, waiting: TriangleAlert, failed: CircleAlert };

interface Props {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

export function Callout({ tone = 'neutral', title, action, children }: Props) {
  const Icon = ICONS[tone];
  return (
    <div className={`callout tone-${tone}`} role={tone === 'failed' ? 'alert' : 'status'}>
      <Icon aria-hidden />
      <div className="callout-text">
        {title && <strong>{title} </strong>}
        {children}
      </div>
      {action}
    </div>
  );
}

/** Shows nothing until there is an error. */
export function ErrorCallout({ error }: { error: { message: string } | null | undefined }) {
  return error ? <Callout tone="failed">{error.message}</Callout> : null;
}
