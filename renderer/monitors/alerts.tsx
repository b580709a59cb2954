import './monitors.css';
import { Check } from 'lucide-react';
import { useState } from 'react';
import type { Alert } from '../../gateway/contract/knowledge/monitors.ts';
import { Badge } from '../components/badge.tsx';
import { Exact } from '../components/exact.tsx';
import { Checkbox } from '../components/fields.tsx';
import { Pager } from '../components/pager.tsx';
import { Section } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { call } from '../gateway/call.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { CellText } from '../query-builder/answer-table.tsx';
import { formatInstant, formatNumber } from '../text/format.ts';
import { useMayAcknowledge, useOpenAlerts } from './use-alerts.ts';

const PAGE = 50;

export function OpenAlertCount({ kb }: { kb: string }) {
  const total = useOpenAlerts(kb);
  return total ? <Badge tone="waiting">{formatNumber(total)}</Badge> : null;
}

function AlertItem({ alert, acknowledge }: { alert: Alert; acknowledge?: () => Promise<unknown> }) {
  const { monitor, cause, message, at, values, acknowledgedBy, acknowledgedAt } = alert;
  const tone = acknowledgedAt ? 'neutral' : cause === 'problem' ? 'failed' : 'waiting';
  return (
    <li className={`alert tone-${tone}`}>
      <div className="grow stack-tight">
        <p className="wrap">
          <strong>
            <Exact>{monitor}</Exact>
          </strong>{' '}
          <Exact>{message}</Exact>
        </p>
        <dl className="alert-values small">
          {Object.entries(values).map(([name, value]) => (
            <div key={name}>
              <dt className="muted">{name}</dt>
              <dd>
                <CellText value={value} />
              </dd>
            </div>
          ))}
        </dl>
        <p className="muted small">
          {formatInstant(at)}
          {acknowledgedAt &&
            ` · Acknowledged by ${acknowledgedBy}, ${formatInstant(acknowledgedAt)}`}
        </p>
      </div>
      {acknowledge && !acknowledgedAt && (
        <TaskButton icon={Check} task={acknowledge}>
          Acknowledge
        </TaskButton>
      )}
    </li>
  );
}

/** One monitor's alerts, or all of them. */
export function Alerts({ kb, monitor }: { kb: string; monitor?: string }) {
  const [offset, setOffset] = useState(0);
  const [open, setOpen] = useState(false);
  const page = useOperation(
    'monitor.alerts',
    { kb, monitor, open, limit: PAGE, offset },
    { keepPrevious: true },
  );
  const mayAcknowledge = useMayAcknowledge();
  const acknowledge = (which: { alerts: number[] } | { through: number; monitor?: string }) =>
    call('monitor.acknowledge', { kb, ...which });
  // Up to the newest that is on screen, so that one which has just arrived stays open.
  const newest = offset === 0 ? page.data?.alerts[0] : undefined;
  const actions = (
    <>
      <Checkbox
        label="Only open"
        isSelected={open}
        onChange={(only) => {
          setOpen(only);
          setOffset(0);
        }}
      />
      {mayAcknowledge &&
        newest &&
        page.data?.alerts.some(({ acknowledgedAt }) => !acknowledgedAt) && (
          <TaskButton task={() => acknowledge({ through: newest.id, monitor })}>
            Acknowledge all
          </TaskButton>
        )}
    </>
  );
  return (
    <Section title="Alerts" actions={actions}>
      <Loaded query={page}>
        {({ alerts, total }) => (
          <>
            {total === 0 && (
              <p className="muted">{open ? 'None is open.' : 'None has been raised.'}</p>
            )}
            <ul className="alerts" aria-label="Alerts">
              {alerts.map((alert) => (
                <AlertItem
                  key={alert.id}
                  alert={alert}
                  acknowledge={
                    mayAcknowledge ? () => acknowledge({ alerts: [alert.id] }) : undefined
                  }
                />
              ))}
            </ul>
            <Pager offset={offset} size={PAGE} total={total} onChange={setOffset} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
