import { ArrowLeft } from 'lucide-react';
import type { WindowState } from '../../gateway/contract/bridge.ts';
import { Button } from '../components/button.tsx';
import { SetUp } from '../first-run/set-up.tsx';
import { StopForm } from '../shell/emergency-stop.tsx';
import { VerifyScreen } from '../verify/verify-screen.tsx';
import { Porch } from './porch.tsx';
import { Recover } from './recover.tsx';
import { Restore } from './restore.tsx';

export type Way = 'set_up' | 'verify' | 'recover' | 'restore' | 'stop';

interface Props {
  way: Way;
  state: WindowState;
  onBack: () => void;
}

export function Ways({ way, state, onBack }: Props) {
  switch (way) {
    case 'set_up':
      return <SetUp onBack={onBack} />;
    case 'recover':
      return <Recover onBack={onBack} />;
    case 'restore':
      return <Restore replaces={state.phase !== 'no_workspace'} onBack={onBack} />;
    case 'stop':
      return (
        <Porch title="Emergency stop">
          <StopForm onClose={onBack} />
        </Porch>
      );
    case 'verify':
      return (
        <main className="lone-screen">
          <div className="row">
            <Button variant="quiet" icon={ArrowLeft} onPress={onBack}>
              Back
            </Button>
          </div>
          <VerifyScreen />
        </main>
      );
  }
}
