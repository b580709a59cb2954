import { useMutation, useMutationState } from '@tanstack/react-query';
import { Stethoscope } from 'lucide-react';
import { useState } from 'react';
import { thresholds } from '../../gateway/contract/acceptance.ts';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import { acceptanceVerdict } from '../../gateway/formats/describe-acceptance.ts';
import { Button } from '../components/button.tsx';
import { Callout, ErrorCallout } from '../components/callout.tsx';
import { Details } from '../components/details.tsx';
import { NumberField } from '../components/fields.tsx';
import { PathField } from '../components/path-field.tsx';
import { Progress } from '../components/progress.tsx';
import { Section } from '../components/screen.tsx';
import { call } from '../gateway/call.ts';
import { pickPath } from '../gateway/files.ts';
import { Findings, OUTCOME_TONES } from './findings.tsx';

const mutationKey = ['doctor.run'];
const LIMITS = [
  { name: 'gateMs', label: 'Most milliseconds for an audited read' },
  { name: 'requestSeconds', label: 'Most seconds for a request to the model' },
  { name: 'tasksMet', label: 'Fewest tasks met, of five', maxValue: 5 },
] as const;

export function DoctorSection() {
  const [publisherKey, setPublisherKey] = useState('');
  const [limits, setLimits] = useState(() => thresholds.parse({}));
  const { mutate } = useMutation({
    mutationKey,
    gcTime: Infinity,
    mutationFn: (path: string) =>
      call('doctor.run', { path, publisherKey: publisherKey || undefined, thresholds: limits }),
  });
  // From the cache, since a run outlasts a visit to another screen.
  const run = useMutationState({ filters: { mutationKey } }).at(-1);
  const result = run?.data as ResultOf<'doctor.run'> | undefined;

  async function start() {
    const suggestedName = `sallyport-acceptance-${new Date().toISOString().slice(0, 10)}.json`;
    const path = await pickPath({ kind: 'new', title: 'Save the report', suggestedName });
    if (path) mutate(path);
  }

  return (
    <Section
      title="Acceptance report"
      description="Tests the installed files, the sandbox, the network guard, the log, recovery from a crash, the gate and the model, and signs what it finds. It changes none of your data."
    >
      <PathField
        label="Publisher's public key, to check the installed files"
        kind="file"
        isRequired={false}
        value={publisherKey}
        onChange={setPublisherKey}
      />
      <Details summary="What this site accepts">
        <div className="columns">
          {LIMITS.map(({ name, ...field }) => (
            <NumberField
              key={name}
              {...field}
              minValue={1}
              step={1}
              value={limits[name]}
              onChange={(value) => value > 0 && setLimits({ ...limits, [name]: value })}
            />
          ))}
        </div>
      </Details>
      <div className="row">
        <Button
          icon={Stethoscope}
          isPending={run?.status === 'pending'}
          onPress={() => void start()}
        >
          Test this machine…
        </Button>
      </div>
      {run?.status === 'pending' && (
        <Progress label="Testing. With a large model, that takes some minutes" />
      )}
      <ErrorCallout error={run?.error ?? null} />
      {result && (
        <>
          <Callout
            tone={OUTCOME_TONES[result.outcome]}
            title={acceptanceVerdict(result.acceptance)}
          >
            The report is in <code>{result.path}</code>.
          </Callout>
          <Findings acceptance={result.acceptance} />
        </>
      )}
    </Section>
  );
}
