import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';

export function Spinner() {
  return <span className="spinner" aria-hidden />;
}

export function Loading({ children = 'Loading' }: { children?: ReactNode }) {
  return (
    <div className="state state-loading" role="status">
      <Spinner />
      {children}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <div className="state">
      <Icon aria-hidden className="state-icon" />
      <p className="state-title">{title}</p>
      {children && <p className="muted">{children}</p>}
      {action && <div className="row">{action}</div>}
    </div>
  );
}

export function Failed({ error, onRetry }: { error: Error; onRetry: () => unknown }) {
  return (
    <div className="state" role="alert">
      <CircleAlert aria-hidden className="state-icon failed" />
      <p className="state-title">This could not be shown</p>
      <p className="muted">{error.message}</p>
      <Button className="button button-plain" onPress={() => void onRetry()}>
        Try again
      </Button>
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** The loading and error states of a read, and then its answer. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>) {
  if (query.error) return <Failed error={query.error} onRetry={query.refetch} />;
  return query.data === undefined ? <Loading /> : children(query.data);
}
