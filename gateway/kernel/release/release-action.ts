import type { Action } from '../../contract/action.ts';
import type { ErrorBody } from '../../contract/errors.ts';
import { RELEASE_LIMITS } from '../../contract/limits.ts';
import { withoutValues } from '../approval/present.ts';
import { clamp, shorten, sizeOf } from './clamp.ts';
import { redactEscaped } from './redacted.ts';
import { released } from './release-reading.ts';

/** Nobody wrote an unexpected error's message for an agent to read, so it may hold anything. */
export function releaseError({ code, message }: ErrorBody): ErrorBody {
  if (code === 'internal') return { code, message: 'The gateway failed on this call.' };
  return { code, message: shorten(redactEscaped(message).text, RELEASE_LIMITS.fieldChars) };
}

/** A card or a receipt as an agent may see it: metadata, and no values from the data. */
export function releaseAction(action: Action): Action {
  const { manifest, result, ...envelope } = action;
  if (envelope.error) envelope.error = releaseError(envelope.error);
  const body = {
    ...(manifest && { manifest: withoutValues(manifest) }),
    ...(result && { result }),
  };
  const clamped = clamp(body, RELEASE_LIMITS.totalBytes - sizeOf(envelope) - 100);
  const { notes } = released(clamped);
  const release = notes && { release: { ...envelope.release, ...notes } };
  return { ...envelope, ...(clamped.value as typeof body), ...release };
}
