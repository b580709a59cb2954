import { CONNECTOR_LIMITS } from '../../gateway/contract/limits.ts';
import { launch } from '../../gateway/contract/operations/connectors.ts';
import { NumberField } from '../components/fields.tsx';

export const USUAL_TIMEOUT_SECONDS = launch.shape.timeoutSeconds.parse(undefined);

export function TimeoutField(props: { value: number; onChange: (seconds: number) => void }) {
  return (
    <NumberField
      label="Seconds to wait for an answer"
      description="A write that takes longer goes to manual review."
      isRequired
      minValue={1}
      maxValue={CONNECTOR_LIMITS.longestTimeoutSeconds}
      step={1}
      {...props}
    />
  );
}
