import type { ReactNode } from 'react';

interface Props {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** With `fill`, the content takes the whole height and does its own scrolling. */
export function Screen({
  title,
  description,
  actions,
  fill,
  children,
}: Props & { fill?: boolean }) {
  return (
    <div className="screen">
      <header className="screen-header">
        <div className="grow">
          <h1>{title}</h1>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {fill ? <div className="screen-fill">{children}</div> : <Page>{children}</Page>}
    </div>
  );
}

export function Section({ title, description, actions, children }: Props) {
  return (
    <section className="section">
      <header className="row">
        <div className="grow">
          <h2>{title}</h2>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** A column of content that scrolls. */
export function Page({ children }: { children: ReactNode }) {
  return (
    <div className="screen-scroll" tabIndex={0}>
      <div className="screen-page">{children}</div>
    </div>
  );
}
