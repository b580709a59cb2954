import './shell.css';
import { CardDialog } from '../cards/card-dialog.tsx';
import { Boundary } from '../components/boundary.tsx';
import { Loaded } from '../components/states.tsx';
import { Toasts } from '../components/toasts.tsx';
import { Drawer } from '../drawer/drawer.tsx';
import { FirstRun } from '../first-run/first-run.tsx';
import { useFirstRun } from '../first-run/steps.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { UnreadFile } from '../knowledge/file-choices-dialog.tsx';
import { ChangePassphrase, ChoosePassphrase } from '../users/change-passphrase.tsx';
import { Banners } from './banners.tsx';
import { useMenuCommands } from './commands.ts';
import { StopDialog } from './emergency-stop.tsx';
import { FileDrop } from './file-drop.tsx';
import { showDialog, useNavigation } from './navigation.ts';
import { Palette } from './palette.tsx';
import { useScreens } from './screens.ts';
import { Sidebar } from './sidebar.tsx';

function Shell() {
  const me = useOperation('user.current', {});
  const { current } = useScreens();
  if (me.data?.provisional) return <ChoosePassphrase />;
  return (
    <div className="shell">
      <Sidebar />
      <main className="shell-main">
        <Banners />
        <Boundary key={current?.id}>
          {current ? <current.View /> : <Loaded query={me}>{() => null}</Loaded>}
        </Boundary>
      </main>
      <Drawer />
    </div>
  );
}

export function SignedIn() {
  const firstRun = useFirstRun((state) => state.step !== undefined);
  const dialog = useNavigation((state) => state.dialog);
  const close = () => showDialog(undefined);
  useMenuCommands();
  return (
    <>
      {firstRun ? <FirstRun /> : <Shell />}
      <UnreadFile />
      <CardDialog />
      {dialog === 'palette' && <Palette onClose={close} />}
      {dialog === 'passphrase' && <ChangePassphrase onClose={close} />}
      {dialog === 'stop' && <StopDialog onClose={close} />}
      <FileDrop />
      <Toasts />
    </>
  );
}
