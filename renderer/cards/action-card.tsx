import './cards.css';
import type { ReactNode } from 'react';
import { type Action, isPending, type Manifest, type Step } from '../../gateway/contract/action.ts';
import { Badge, StatusBadge } from '../components/badge.tsx';
import { Callout } from '../components/callout.tsx';
import { JsonDetails } from '../components/details.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { MaskedValues } from '../components/masked.tsx';
import { ImportReview } from '../knowledge/import-review.tsx';
import { CardReview } from '../policy-check/card-review.tsx';
import { nameOfClass } from '../text/commit-classes.ts';
import { formatBytes, formatCount, formatDuration, formatInstant } from '../text/format.ts';
import { CardFooter } from './card-footer.tsx';
import { askerOf, branchOf, titleOf } from './describe.ts';
import { Diff } from './diff.tsx';
import { Outcome } from './outcome.tsx';

function costOf({ seconds, diskBytes, credits }: Manifest['cost']): string {
  const parts = [
    seconds !== undefined && (seconds < 1 ? 'Under a second' : `About ${formatDuration(seconds)}`),
    diskBytes && `${formatBytes(diskBytes)} of disk`,
    credits && formatCount(credits, 'credit'),
  ];
  return parts.filter(Boolean).join(', ') || 'None estimated';
}

function stepsOf({ manifest }: Action): Step[] {
  return manifest?.steps && manifest.steps.length > 1 ? manifest.steps : [];
}

/** A file that is refused does not stop the others. */
function importsOnly(action: Action): boolean {
  return stepsOf(action).every(({ operation }) => operation === 'source.import');
}

function namesOf(names: string[]): ReactNode {
  return names.length > 0 && <Exact>{names.join(', ')}</Exact>;
}

/** In one box, so that several leave the diff in view. */
function Warnings({ lines, waiting }: { lines: string[]; waiting: boolean }) {
  if (lines.length === 0) return null;
  return (
    <Callout tone={waiting ? 'waiting' : 'neutral'}>
      <ul className="warnings">
        {lines.map((line, index) => (
          <li key={index}>
            <Exact>{line}</Exact>
          </li>
        ))}
      </ul>
    </Callout>
  );
}

/** Of a change that never ran, there is nothing to undo. */
function Undoable({ status, manifest }: Action) {
  if (!manifest || !(isPending(status) || status === 'executed')) return null;
  return manifest.reversible ? (
    <Badge>Can be undone</Badge>
  ) : (
    <strong className="badge badge-solid">Cannot be undone</strong>
  );
}

function Effect({ action, manifest, onReplaced }: CardProps & { manifest: Manifest }) {
  const { diff, touches } = manifest.preview;
  const waiting = action.status === 'awaiting_approval';
  const dependants = touches.monitors.length + touches.dashboards.length;
  return (
    <>
      <Warnings lines={manifest.warnings} waiting={waiting} />
      <ImportReview {...{ action, manifest, onReplaced }} />
      <Diff entries={diff} />
      <CardReview manifest={manifest} />
      <Facts
        facts={{
          Touches: touches.objects > 0 && formatCount(touches.objects, 'object'),
          'Depends on it': action.kb !== undefined && dependants === 0 && 'No monitor or dashboard',
          'Monitors affected': namesOf(touches.monitors),
          'Dashboards affected': namesOf(touches.dashboards),
          Cost: costOf(manifest.cost),
          Tier: manifest.tier === 3 ? '3, which needs a person’s approval' : manifest.tier,
          'Waits because': waiting && whyItWaits(action.rule),
          Expires: waiting && formatInstant(manifest.expiresAt),
        }}
      />
      {manifest.reason && (
        <figure className="claim">
          <figcaption className="muted small">
            {/* A person who resubmits an agent’s card becomes its requester, but did not write this. */}
            {action.session ? 'The agent’s own reason' : 'The reason that came with the request'}.
            Sallyport has not checked it.
          </figcaption>
          <blockquote>
            <Exact>{manifest.reason}</Exact>
          </blockquote>
        </figure>
      )}
      <MaskedValues kb={action.kb} within={[manifest.reason, manifest.call]} />
      <div>
        {stepsOf(action).map((step, index) => (
          <JsonDetails key={index} summary={`Step ${index + 1}: ${step.operation}`} value={step} />
        ))}
        <JsonDetails summary={`Exact call: ${manifest.call.operation}`} value={manifest.call} />
        <JsonDetails
          summary={`Manifest: ${action.digest?.slice(0, 12)}`}
          value={{ digest: action.digest, manifest }}
        />
      </div>
    </>
  );
}

const WAITING_REASONS: Record<string, string> = {
  drafts_need_approval: 'The policy asks for approval of an agent’s drafts',
  resubmitted: 'It takes the place of an earlier card',
  tainted_draft: 'The agent has read untrusted text in this session',
};

/** A live change always waits, so only the other reasons are worth a line. */
function whyItWaits(rule: string | undefined): ReactNode {
  if (rule === undefined || rule === 'tier_3') return undefined;
  return Object.hasOwn(WAITING_REASONS, rule) ? (
    WAITING_REASONS[rule]
  ) : (
    <Exact>{`Of the rule “${rule}”`}</Exact>
  );
}

export interface CardProps {
  action: Action;
  /** The card was edited or resubmitted, and this one takes its place. */
  onReplaced: (action: Action) => void;
}

/** Everything on it comes from the frozen manifest, which is what an approver signs. */
export function ActionCard({ leave, ...props }: CardProps & { leave?: ReactNode }) {
  const { action } = props;
  const steps = stepsOf(action).length;
  const branch = branchOf(action);
  const origin = [
    `Asked by ${askerOf(action)}`,
    action.kb,
    branch && `branch ${branch}`,
    action.createdAt && formatInstant(action.createdAt),
  ];
  return (
    <article className="card" aria-label="Card">
      <div className="card-scroll" tabIndex={0}>
        <div className="card-body stack">
          <header className="card-header">
            <div className="row">
              <StatusBadge status={action.status} />
              {action.manifest && <Badge>{nameOfClass(action.manifest.commitClass)}</Badge>}
              {steps > 0 && !importsOnly(action) && <Badge>{steps} steps, all or nothing</Badge>}
              <Undoable {...action} />
            </div>
            <h2>
              <Exact>{titleOf(action)}</Exact>
            </h2>
            <p className="muted">
              <Exact>{origin.filter(Boolean).join(' · ')}</Exact>
            </p>
          </header>
          <Outcome action={action} />
          {action.manifest ? (
            <Effect {...props} manifest={action.manifest} />
          ) : (
            <JsonDetails summary={`Record: ${action.operation}`} value={action} />
          )}
        </div>
      </div>
      <CardFooter key={action.id} {...props} leave={leave} />
    </article>
  );
}
