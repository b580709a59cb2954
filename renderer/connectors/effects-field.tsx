import { type Effect, effect } from '../../gateway/contract/world.ts';
import { EFFECT_NAMES } from '../../gateway/formats/describe-check.ts';
import { effectsOf, type EffectTerms, isWrite } from '../../gateway/formats/tool-operations.ts';
import { CheckboxGroup } from '../components/fields.tsx';
import { humanise } from '../text/format.ts';

interface Props {
  terms: EffectTerms;
  onChange: (effects: Effect[]) => void;
}

/** It shows what the checker will use, so an effect that the other terms imply stays ticked. */
export function EffectsField({ terms, onChange }: Props) {
  const options = effect.options
    .filter((one) => terms.tier > 1 || !isWrite(one))
    .map((id) => ({ id, label: humanise(EFFECT_NAMES[id]) }));
  return (
    <CheckboxGroup
      label="Effects"
      description="For cards and the policy checker. What follows from your other choices stays ticked."
      options={options}
      value={effectsOf(terms)}
      onChange={onChange}
    />
  );
}
