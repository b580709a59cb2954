import { MessageSquareText, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../components/button.tsx';
import { toggleDrawer } from '../shell/navigation.ts';

export function DrawerHeader({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <header className="drawer-header">
      <MessageSquareText aria-hidden />
      <h2 className="truncate grow">{title}</h2>
      {children}
      <IconButton icon={X} label="Hide the agent" onPress={toggleDrawer} />
    </header>
  );
}
