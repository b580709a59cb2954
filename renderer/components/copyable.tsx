import { Check, Copy } from 'lucide-react';
import { useRef, useState } from 'react';
import { Button } from './button.tsx';

interface Props {
  label: string;
  /** For a secret that belongs on paper, and in no clipboard's history. */
  byHand?: boolean;
  children: string;
}

/** A code that someone must copy or compare: one click selects all of it. */
export function Copyable({ label, byHand, children }: Props) {
  const output = useRef<HTMLOutputElement>(null);
  const [copied, setCopied] = useState<string>();
  const isCopied = copied === children;
  function copy() {
    if (output.current) getSelection()?.selectAllChildren(output.current);
    // The newer clipboard API asks for a permission, and the window is granted none.
    if (document.execCommand('copy')) setCopied(children);
  }
  return (
    <div className="field">
      <div className="row">
        <span className="field-label grow">{label}</span>
        {!byHand && (
          <Button variant="link" icon={isCopied ? Check : Copy} onPress={copy}>
            {isCopied ? 'Copied' : 'Copy'}
          </Button>
        )}
      </div>
      <output ref={output} className="copyable" aria-label={label}>
        {children}
      </output>
    </div>
  );
}
