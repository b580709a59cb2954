import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import * as Aria from 'react-aria-components';
import { Framed, type Labelled } from './text-field.tsx';

export { TextField } from './text-field.tsx';

export function NumberField({
  label,
  hideLabel,
  description,
  ...props
}: Aria.NumberFieldProps & Labelled) {
  return (
    <Aria.NumberField isWheelDisabled {...props} className="field">
      <Framed {...{ label, hideLabel, description }}>
        <Aria.Input className="input" />
      </Framed>
    </Aria.NumberField>
  );
}

export interface Option<Id extends string = string> {
  id: Id;
  label: string;
  description?: ReactNode;
}

interface ChoiceProps<Id extends string, Value> extends Labelled {
  options: readonly Option<Id>[];
  value: Value | undefined;
  onChange: (value: Value) => void;
  isDisabled?: boolean;
  isRequired?: boolean;
}

export function Select<Id extends string>(props: ChoiceProps<Id, Id> & { placeholder?: string }) {
  const { label, hideLabel, description, options, value, onChange, ...rest } = props;
  return (
    <Aria.Select
      {...rest}
      className="field"
      value={value ?? null}
      onChange={(id) => onChange(id as Id)}
    >
      <Framed {...{ label, hideLabel, description }}>
        <Aria.Button className="input select">
          <Aria.SelectValue className="truncate" />
          <ChevronDown aria-hidden />
        </Aria.Button>
      </Framed>
      <Aria.Popover className="popover" offset={4}>
        <Aria.ListBox className="menu" items={options}>
          {(option) => <Aria.ListBoxItem className="menu-item">{option.label}</Aria.ListBoxItem>}
        </Aria.ListBox>
      </Aria.Popover>
    </Aria.Select>
  );
}

function OptionText({ label, description }: Omit<Option, 'id'>) {
  return (
    <span className="option-text">
      {label}
      {description && <span className="field-description">{description}</span>}
    </span>
  );
}

export function RadioGroup<Id extends string>(props: ChoiceProps<Id, Id>) {
  const { label, hideLabel, description, options, value, onChange, ...rest } = props;
  return (
    <Aria.RadioGroup
      {...rest}
      className="field"
      value={value ?? null}
      onChange={(id) => onChange(id as Id)}
    >
      <Framed {...{ label, hideLabel, description }}>
        {options.map((option) => (
          <Aria.Radio key={option.id} value={option.id} className="option option-boxed">
            <span className="radio-mark" />
            <OptionText {...option} />
          </Aria.Radio>
        ))}
      </Framed>
    </Aria.RadioGroup>
  );
}

export function Checkbox({
  label,
  description,
  ...props
}: Aria.CheckboxProps & Omit<Option, 'id'>) {
  return (
    <Aria.Checkbox {...props} className="option">
      <span className="checkbox-mark" />
      <OptionText {...{ label, description }} />
    </Aria.Checkbox>
  );
}

export function CheckboxGroup<Id extends string>(props: ChoiceProps<Id, Id[]>) {
  const { label, hideLabel, description, options, onChange, ...rest } = props;
  return (
    <Aria.CheckboxGroup {...rest} className="field" onChange={(ids) => onChange(ids as Id[])}>
      <Framed {...{ label, hideLabel, description }}>
        {options.map(({ id, ...text }) => (
          <Checkbox key={id} value={id} {...text} />
        ))}
      </Framed>
    </Aria.CheckboxGroup>
  );
}
