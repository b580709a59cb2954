import type { Step } from '../../gateway/contract/action.ts';
import { JsonDetails } from '../components/details.tsx';
import { formatCount, humanise } from '../text/format.ts';

export function PlanSteps({ steps }: { steps: Step[] }) {
  if (steps.length < 2) return null;
  return (
    <div>
      <h3>{formatCount(steps.length, 'step')}, run all or nothing</h3>
      {steps.map((step, index) => (
        <JsonDetails
          key={index}
          summary={`${index + 1}. ${humanise(step.operation)}`}
          value={step}
        />
      ))}
    </div>
  );
}
