import { GATE_LIMITS } from '../../gateway/contract/limits.ts';
import { TextField } from './text-field.tsx';

export interface Newcomer {
  name: string;
  passphrase: string;
}
export const NOBODY: Newcomer = { name: '', passphrase: '' };

const { passphraseMinChars } = GATE_LIMITS;

interface Props<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

/** Typed twice, because nobody can look it up afterwards. */
export function NewPassphraseFields({
  label = 'Passphrase',
  value,
  onChange,
}: Props<string> & { label?: string }) {
  return (
    <>
      <TextField
        label={label}
        type="password"
        isRequired
        description={`At least ${passphraseMinChars} characters. A few unrelated words work well.`}
        validate={(typed) =>
          typed.length < passphraseMinChars
            ? `Use at least ${passphraseMinChars} characters.`
            : null
        }
        {...{ value, onChange }}
      />
      <TextField
        label={`Repeat the ${label.toLowerCase()}`}
        type="password"
        validate={(typed) => (typed === value ? null : 'The two passphrases differ.')}
      />
    </>
  );
}

export function NewcomerFields({
  label = 'Name',
  value,
  onChange,
}: Props<Newcomer> & { label?: string }) {
  return (
    <>
      <TextField
        label={label}
        isRequired
        autoFocus
        value={value.name}
        onChange={(name) => onChange({ ...value, name })}
      />
      <NewPassphraseFields
        value={value.passphrase}
        onChange={(passphrase) => onChange({ ...value, passphrase })}
      />
    </>
  );
}

/** A space typed at either end of a name is never meant. In a passphrase it may be. */
export function tidied({ name, passphrase }: Newcomer): Newcomer {
  return { name: name.trim(), passphrase };
}
