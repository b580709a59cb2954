import type { RequestInput } from '../../gateway/contract/bridge.ts';
import { pickPath } from '../gateway/files.ts';
import { Button } from './button.tsx';
import { TextField } from './fields.tsx';

interface Props {
  label: string;
  kind: RequestInput<'pick'>['kind'];
  isRequired?: boolean;
  value: string;
  onChange: (path: string) => void;
}

export function PathField({ label, kind, isRequired = true, value, onChange }: Props) {
  async function choose() {
    onChange((await pickPath({ kind, title: label })) ?? value);
  }
  return (
    <div className="path-field">
      <TextField {...{ isRequired, label, value, onChange }} />
      <Button onPress={() => void choose()}>Choose…</Button>
    </div>
  );
}
