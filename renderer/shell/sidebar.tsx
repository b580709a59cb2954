import {
  ChevronsUpDown,
  CircleUser,
  type LucideIcon,
  MessageSquareText,
  OctagonX,
  Search,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, type ButtonProps } from 'react-aria-components';
import { Badge } from '../components/badge.tsx';
import { Mark } from '../components/mark.tsx';
import { Menu } from '../components/menu.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { useWindowState } from '../gateway/window-state.ts';
import { useAskingSessions } from '../inbox/use-asking-sessions.ts';
import { formatNumber } from '../text/format.ts';
import { ACCOUNT_COMMANDS } from './commands.ts';
import { goTo, showDialog, toggleDrawer, useNavigation } from './navigation.ts';
import { useScreens } from './screens.ts';

const MODIFIER = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl ';

type ItemProps = Omit<ButtonProps, 'children'> & {
  icon: LucideIcon;
  label: string;
  end?: ReactNode;
};

function Item({ icon: Icon, label, end, ...props }: ItemProps) {
  return (
    <Button className="sidebar-item" {...props}>
      <span className="sidebar-icon" title={label} aria-hidden>
        <Icon />
      </span>
      <span className="sidebar-label truncate grow">{label}</span>
      {end}
    </Button>
  );
}

function Shortcut({ letter }: { letter: string }) {
  return <kbd aria-hidden>{MODIFIER + letter}</kbd>;
}

export function Sidebar() {
  const { screens, current } = useScreens();
  const user = useWindowState((state) => state.window?.user) ?? '';
  const drawerOpen = useNavigation((state) => state.drawerOpen);
  const status = useOperation('workspace.status', {}).data;
  const waiting =
    useAskingSessions().length + (status ? status.waiting + status.inManualReview : 0);
  const badge = waiting > 0 && <Badge tone="waiting">{formatNumber(waiting)}</Badge>;

  return (
    <nav className="sidebar" aria-label="Main">
      <p className="brand">
        <Mark sizePx={20} />
        <span className="sidebar-label">Sallyport</span>
      </p>
      <div className="sidebar-screens">
        {[...Map.groupBy(screens, ({ group }) => group)].map(([group, entries]) => (
          <div key={group} role="group" aria-label={group}>
            {group !== 'Work' && <p className="sidebar-heading sidebar-label">{group}</p>}
            {entries.map(({ id, icon, label }) => (
              <Item
                key={id}
                {...{ icon, label }}
                aria-current={id === current?.id ? 'page' : undefined}
                end={id === 'inbox' && badge}
                onPress={() => goTo(id)}
              />
            ))}
          </div>
        ))}
      </div>
      <div>
        <Item
          icon={MessageSquareText}
          label="Agent"
          end={<Shortcut letter="J" />}
          aria-expanded={drawerOpen}
          onPress={toggleDrawer}
        />
        <Item
          icon={Search}
          label="Commands"
          end={<Shortcut letter="K" />}
          onPress={() => showDialog('palette')}
        />
        <Menu entries={ACCOUNT_COMMANDS}>
          <Item
            icon={CircleUser}
            label={user}
            aria-label={`Account: ${user}`}
            end={<ChevronsUpDown aria-hidden />}
          />
        </Menu>
        <Item
          className="sidebar-item sidebar-stop"
          icon={OctagonX}
          label="Emergency stop"
          onPress={() => showDialog('stop')}
        />
      </div>
    </nav>
  );
}
