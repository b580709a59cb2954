import { Bot, OctagonX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Counterexample, TraceStep } from '../../gateway/contract/operations/analysis.ts';
import {
  describePassage,
  describeReplay,
  EFFECT_NAMES,
} from '../../gateway/formats/describe-check.ts';
import { Badge } from '../components/badge.tsx';
import { JsonDetails } from '../components/details.tsx';
import { Exact } from '../components/exact.tsx';

interface StopProps {
  kind: 'start' | 'call' | 'event' | 'end';
  mark: ReactNode;
  title: ReactNode;
  children?: ReactNode;
}

function Stop({ kind, mark, title, children }: StopProps) {
  return (
    <li className="trace-stop">
      <span className={`trace-mark trace-mark-${kind}`} aria-hidden>
        {mark}
      </span>
      <div>
        <div className="row trace-title">{title}</div>
        {children}
      </div>
    </li>
  );
}

function FactLine({ label, facts }: { label: string; facts: string[] }) {
  if (facts.length === 0) return null;
  return (
    <p className="muted small">
      {label}{' '}
      <span className="mono">
        <Exact>{facts.join(', ')}</Exact>
      </span>
    </p>
  );
}

function Step({ step, number, replayed }: { step: TraceStep; number: number; replayed?: string }) {
  const title = (
    <>
      <strong>
        <Exact>{step.name}</Exact>
      </strong>
      <span className="muted">{describePassage(step)}</span>
      {step.effects.map((effect) => (
        <Badge key={effect}>{EFFECT_NAMES[effect]}</Badge>
      ))}
    </>
  );
  return (
    <Stop kind={step.call ? 'call' : 'event'} mark={number} title={title}>
      <FactLine label="Now true:" facts={step.adds} />
      <FactLine label="No longer true:" facts={step.removes} />
      {replayed && (
        <p className="small">
          Replayed: <Exact>{replayed}</Exact>
        </p>
      )}
      {step.call && <JsonDetails summary="Exact call" value={step.call} />}
    </Stop>
  );
}

/** The shortest way from an agent's session to a forbidden state. */
export function Trace({ trace: { agent, from, steps, replay } }: { trace: Counterexample }) {
  const replayed = replay && 'steps' in replay ? replay.steps : [];
  const start = <Exact>{`A session of ${agent.name}, on the knowledgebase “${agent.kb}”`}</Exact>;
  return (
    <ol className="trace" aria-label="Trace">
      <Stop kind="start" mark={<Bot />} title={start}>
        <FactLine label="True at the start:" facts={from} />
      </Stop>
      {steps.map((step, at) => (
        <Step key={at} step={step} number={at + 1} replayed={replayed[at]?.outcome} />
      ))}
      <Stop kind="end" mark={<OctagonX />} title={<strong>The forbidden state</strong>}>
        {replay && (
          <p className="muted small">
            <Exact>{describeReplay(replay)}</Exact>
          </p>
        )}
      </Stop>
    </ol>
  );
}
