import { create } from 'zustand';
import { useNavigation } from '../shell/navigation.ts';

const STEPS = ['Admin', 'Approvals', 'Recovery', 'Model', 'Agent', 'Data'] as const;
type Step = (typeof STEPS)[number];

/** Set only while the first run lasts. Each later step can also be taken from the app itself. */
export const useFirstRun = create<{ step?: Step }>(() => ({}));

export function goToStep(step: Step | undefined): void {
  useFirstRun.setState({ step });
}

/** Ends with the drawer open, since asking the agent is the next thing to do. */
export function finishFirstRun(): void {
  goToStep(undefined);
  useNavigation.setState({ drawerOpen: true });
}

export function Steps({ current }: { current: Step }) {
  return (
    <ol className="steps" aria-label="Steps">
      {STEPS.map((step) => (
        <li key={step} aria-current={step === current ? 'step' : undefined}>
          {step}
        </li>
      ))}
    </ol>
  );
}
