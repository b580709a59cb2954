import './porch.css';
import type { ReactNode } from 'react';
import { Mark } from '../components/mark.tsx';

interface Props {
  title: string;
  description?: ReactNode;
  /** Shown above the title, such as the steps of the first run. */
  lead?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

/** The frame of every screen that stands alone in the window. */
export function Porch({ title, description, lead, footer, children }: Props) {
  return (
    <main className="porch">
      <div className="porch-column">
        <p className="brand">
          <Mark sizePx={24} />
          Sallyport
        </p>
        <div className="porch-panel stack">
          {lead}
          <header className="stack-tight">
            <h1>{title}</h1>
            {description && <p className="muted">{description}</p>}
          </header>
          {children}
        </div>
        {footer && <footer className="porch-footer">{footer}</footer>}
      </div>
    </main>
  );
}
