import type { LucideIcon } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { Menu as AriaMenu, MenuItem, MenuTrigger, Popover, Separator } from 'react-aria-components';

export interface MenuEntry {
  label: string;
  icon?: LucideIcon;
  /** Draws a line above it. */
  startsGroup?: boolean;
  onAction: () => void;
}

/** `children` is the button that opens it. */
export function Menu({ entries, children }: { entries: MenuEntry[]; children: ReactNode }) {
  return (
    <MenuTrigger>
      {children}
      <Popover className="popover" offset={4}>
        <AriaMenu className="menu">
          {entries.map(({ label, icon: Icon, startsGroup, onAction }, index) => (
            <Fragment key={index}>
              {startsGroup && index > 0 && <Separator className="menu-line" />}
              <MenuItem className="menu-item" textValue={label} onAction={onAction}>
                {Icon && <Icon aria-hidden />}
                {label}
              </MenuItem>
            </Fragment>
          ))}
        </AriaMenu>
      </Popover>
    </MenuTrigger>
  );
}
