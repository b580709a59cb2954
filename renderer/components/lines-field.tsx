import { useState } from 'react';
import { TextField } from './fields.tsx';

interface Props {
  label: string;
  description?: string;
  isRequired?: boolean;
  initial: string[];
  onChange: (lines: string[]) => void;
}

/** A short list, one item to a line. */
export function LinesField({ initial, onChange, ...field }: Props) {
  const [text, setText] = useState(initial.join('\n'));
  function change(typed: string) {
    setText(typed);
    const lines = typed.split('\n').map((line) => line.trim());
    onChange([...new Set(lines.filter(Boolean))]);
  }
  return <TextField {...field} rows={2} value={text} onChange={change} />;
}
