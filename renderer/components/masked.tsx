import { useMutation } from '@tanstack/react-query';
import { Eye } from 'lucide-react';
import { MASKED_PREFIX } from '../../gateway/contract/labels.ts';
import { call } from '../gateway/call.ts';
import { Button } from './button.tsx';
import { Exact } from './exact.tsx';
import { showFailure } from './toasts.tsx';

/** One cipher block, in base64url. */
const REFERENCE = new RegExp(`${MASKED_PREFIX}[\\w-]{22}`, 'g');

function referencesIn(text: string): string[] {
  return [...new Set(text.match(REFERENCE))];
}

/** Nothing is read until the person asks, and the agent is never told the answer. */
function Reveal({ kb, reference }: { kb: string; reference: string }) {
  const { data, mutate, isPending } = useMutation({
    mutationFn: () => call('value.reveal', { kb, reference }),
    onError: showFailure,
  });
  if (data) {
    return (
      <span role="status">
        <Exact>{String(data.value ?? '(empty)')}</Exact>{' '}
        <span className="muted small">(masked for agents)</span>
      </span>
    );
  }
  return (
    <Button variant="link" icon={Eye} isPending={isPending} onPress={() => mutate()}>
      Show the masked value
    </Button>
  );
}

/** A value as an agent saw it. */
export function Masked({ kb, children }: { kb: string; children: string }) {
  if (referencesIn(children)[0] !== children) return <Exact>{children}</Exact>;
  return <Reveal key={children} kb={kb} reference={children} />;
}

/** Each reference in a text or a record that has to stay as it was written. */
export function MaskedValues({ kb, within }: { kb: string | undefined; within: unknown }) {
  if (kb === undefined) return null;
  return referencesIn(JSON.stringify(within ?? null)).map((reference) => (
    <div key={reference} className="row wrap">
      <code className="muted small">{reference}</code>
      <Reveal {...{ kb, reference }} />
    </div>
  ));
}
