import { Activity, lazy, Suspense, useEffect } from 'react';
import { Boundary } from './components/boundary.tsx';
import { Entrance } from './entrance/entrance.tsx';
import { useWindowState } from './gateway/window-state.ts';

const loadSignedIn = () => import('./shell/signed-in.tsx');
const SignedIn = lazy(async () => ({ default: (await loadSignedIn()).SignedIn }));

export function App() {
  const state = useWindowState((state) => state.window);
  // Loads while the person types their passphrase.
  useEffect(() => void (state && requestIdleCallback(() => void loadSignedIn())), [state]);
  if (!state) return null;
  return (
    <Boundary>
      {state.phase !== 'signed_in' && <Entrance key={state.user} state={state} />}
      {state.user !== undefined && (
        // Hidden rather than removed, so that a lock loses nothing that was half typed.
        <Activity key={state.user} mode={state.phase === 'signed_in' ? 'visible' : 'hidden'}>
          <Suspense>
            <SignedIn />
          </Suspense>
        </Activity>
      )}
    </Boundary>
  );
}
