import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

/** A model writes this, so nothing in it may be followed or fetched. Raw HTML stays text. */
const INERT: Components = {
  a: ({ children }) => <span>{children}</span>,
  img: ({ alt }) => <span>{alt}</span>,
};

export function Markdown({ children }: { children: string }) {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={INERT}>
        {children}
      </ReactMarkdown>
    </div>
  );
}
