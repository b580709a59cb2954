// Apart from the other fields, so that the sign-in screen starts without their code.
import type { ReactNode } from 'react';
import * as Aria from 'react-aria-components';

export interface Labelled {
  label: string;
  /** Keeps the label for screen readers alone. */
  hideLabel?: boolean;
  description?: ReactNode;
}

export function Framed({
  label,
  hideLabel,
  description,
  children,
}: Labelled & { children: ReactNode }) {
  return (
    <>
      <Aria.Label className={hideLabel ? 'visually-hidden' : 'field-label'}>{label}</Aria.Label>
      {children}
      {description && (
        <Aria.Text slot="description" className="field-description">
          {description}
        </Aria.Text>
      )}
      <Aria.FieldError className="field-error" />
    </>
  );
}

type TextProps = Aria.TextFieldProps &
  Labelled & { placeholder?: string; rows?: number; max?: string };

export function TextField({
  label,
  hideLabel,
  description,
  placeholder,
  rows,
  max,
  ...props
}: TextProps) {
  return (
    <Aria.TextField {...props} className="field">
      <Framed {...{ label, hideLabel, description }}>
        {rows ? (
          <Aria.TextArea className="input" placeholder={placeholder} rows={rows} />
        ) : (
          <Aria.Input className="input" placeholder={placeholder} max={max} />
        )}
      </Framed>
    </Aria.TextField>
  );
}
