import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Menu as AriaMenu, MenuItem, MenuTrigger, Popover } from 'react-aria-components';

export interface MenuEntry {
  label: string;
  icon?: LucideIcon;
  onAction: () => void;
}

/** `children` is the button that opens it. */
export function Menu({ entries, children }: { entries: MenuEntry[]; children: ReactNode }) {
  return (
    <MenuTrigger>
      {children}
      <Popover className="popover" offset={4}>
        <AriaMenu className="menu">
          {entries.map(({ label, icon: Icon, onAction }, index) => (
            <MenuItem key={index} className="menu-item" textValue={label} onAction={onAction}>
              {Icon && <Icon aria-hidden />}
              {label}
            </MenuItem>
          ))}
        </AriaMenu>
      </Popover>
    </MenuTrigger>
  );
}
