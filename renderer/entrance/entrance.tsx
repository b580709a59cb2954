import { lazy, Suspense, useState } from 'react';
import type { WindowState } from '../../gateway/contract/bridge.ts';
import { useWindowEvents } from '../gateway/use-window-events.ts';
import { Locked, SignIn, Unavailable, Welcome } from './doors.tsx';
import type { Way } from './ways.tsx';

const Ways = lazy(async () => ({ default: (await import('./ways.tsx')).Ways }));

/** All that comes before a sign-in. */
export function Entrance({ state }: { state: WindowState }) {
  const [way, setWay] = useState<Way>();
  useWindowEvents((event) => {
    if (event.type !== 'command') return;
    if (event.command === 'verify') setWay('verify');
    if (event.command === 'stop' && state.phase === 'locked') setWay('stop');
  });

  if (way) {
    return (
      <Suspense>
        <Ways way={way} state={state} onBack={() => setWay(undefined)} />
      </Suspense>
    );
  }
  if (state.phase === 'no_workspace') return <Welcome state={state} go={setWay} />;
  if (state.phase === 'unavailable') return <Unavailable state={state} go={setWay} />;
  if (state.phase === 'locked') return <Locked state={state} go={setWay} />;
  return <SignIn state={state} go={setWay} />;
}
