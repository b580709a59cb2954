import type { ComponentProps } from 'react';
import { FileTrigger } from 'react-aria-components';
import { EVIDENCE_LIMITS } from '../../gateway/contract/limits.ts';
import { Button } from '../components/button.tsx';
import { showFailure } from '../components/toasts.tsx';

type Props = ComponentProps<typeof Button> & { onText: (text: string, name: string) => void };

/** Reads one short file. What `onText` throws is shown. */
export function TextFileButton({ onText, ...props }: Props) {
  async function read(file: File | undefined) {
    if (!file) return;
    if (file.size > EVIDENCE_LIMITS.bookBytes) throw new Error(`${file.name} is far too large.`);
    onText(await file.text(), file.name);
  }
  return (
    <FileTrigger onSelect={(files) => void read(files?.[0]).catch(showFailure)}>
      <Button {...props} />
    </FileTrigger>
  );
}
