import type { Monitor, Threshold } from '../../gateway/contract/knowledge/monitors.ts';
import type { Query } from '../../gateway/contract/knowledge/query.ts';
import { SAVED_LIMITS } from '../../gateway/contract/limits.ts';
import {
  describeSchedule,
  isGrouped,
  OPERATOR_WORDS,
} from '../../gateway/formats/query-wording.ts';
import { Checkbox, NumberField, Select } from '../components/fields.tsx';
import { optionsOf } from '../query-builder/options-of.ts';
import { QueryBuilder } from '../query-builder/query-builder.tsx';
import { QueryPreview } from '../query-builder/query-preview.tsx';

export type MonitorDraft = Omit<Monitor, 'query'> & { query?: Query; enabled: boolean };

const { gt, gte, lt, lte, eq, ne } = OPERATOR_WORDS;
const TESTS = optionsOf<Threshold['op']>({ gt, gte, lt, lte, eq, ne });
const USUAL_MINUTES = [5, 60, 24 * 60, 7 * 24 * 60];

interface Props {
  kb: string;
  draft: MonitorDraft;
  /** It is enabled now, so any edit needs approval. */
  isLive: boolean;
  onChange: (change: Partial<MonitorDraft>) => void;
}

export function MonitorFields({ kb, draft, isLive, onChange }: Props) {
  const { query, threshold, everyMinutes = SAVED_LIMITS.defaultEveryMinutes, enabled } = draft;
  const grouped = query !== undefined && isGrouped(query);
  const triggers = optionsOf({
    match: `For each ${grouped ? 'group' : 'object'} that newly matches`,
    threshold: `When the ${query?.aggregate ? 'total' : 'count'} crosses a threshold`,
  });
  const schedules = [...new Set([...USUAL_MINUTES, everyMinutes])].map((minutes) => ({
    id: String(minutes),
    label: describeSchedule(minutes),
  }));
  return (
    <>
      <div className="panel stack">
        <QueryBuilder
          unordered
          place={{ kb }}
          value={query}
          onChange={(query) => onChange({ query })}
        />
        <QueryPreview place={{ kb }} query={query} rows={5} />
      </div>
      <div className="columns">
        <Select
          label="Alert"
          options={triggers}
          value={threshold ? 'threshold' : 'match'}
          onChange={(id) =>
            onChange({
              threshold: id === 'match' ? undefined : (threshold ?? { op: 'gt', value: 0 }),
            })
          }
        />
        {threshold && (
          <div className="item-fields">
            <Select
              label="When it"
              options={TESTS}
              value={threshold.op}
              onChange={(op) => onChange({ threshold: { ...threshold, op } })}
            />
            <NumberField
              isRequired
              label="Threshold"
              formatOptions={{ maximumFractionDigits: 15 }}
              value={threshold.value}
              onChange={(value) => onChange({ threshold: { ...threshold, value } })}
            />
          </div>
        )}
        <Select
          label="Runs"
          options={schedules}
          value={String(everyMinutes)}
          onChange={(id) => onChange({ everyMinutes: Number(id) })}
        />
      </div>
      {!isLive && (
        <Checkbox
          label="Enable it now"
          description="This needs approval. A draft raises nothing."
          isSelected={enabled}
          onChange={(enabled) => onChange({ enabled })}
        />
      )}
    </>
  );
}
