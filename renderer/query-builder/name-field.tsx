import { ChevronDown } from 'lucide-react';
import {
  Button,
  ComboBox,
  Input,
  Label,
  ListBox,
  ListBoxItem,
  Popover,
} from 'react-aria-components';

interface Props {
  label: string;
  showLabel?: boolean;
  placeholder?: string;
  among: { name: string }[];
  value: string;
  onChange: (value: string) => void;
}

/** Offers names, and takes anything typed: a longer path, or arithmetic. */
export function NameField({ label, showLabel, placeholder, among, value, onChange }: Props) {
  const items = [...new Set(among.map(({ name }) => name))].map((id) => ({ id }));
  return (
    <ComboBox
      className="field"
      allowsCustomValue
      defaultItems={items}
      inputValue={value}
      onInputChange={onChange}
    >
      <Label className={showLabel ? 'field-label' : 'visually-hidden'}>{label}</Label>
      <div className="name-field">
        <Input className="input" placeholder={placeholder ?? label} />
        <Button className="button button-quiet button-icon">
          <ChevronDown aria-hidden />
        </Button>
      </div>
      <Popover className="popover" offset={4} maxHeight={320}>
        <ListBox<{ id: string }> className="menu">
          {({ id }) => <ListBoxItem className="menu-item">{id}</ListBoxItem>}
        </ListBox>
      </Popover>
    </ComboBox>
  );
}
