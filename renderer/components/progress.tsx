import { Label, ProgressBar } from 'react-aria-components';

/** With no total, it only shows that work is going on. */
export function Progress({ label, done, total }: { label: string; done?: number; total?: number }) {
  return (
    <ProgressBar className="progress" value={done} maxValue={total} isIndeterminate={!total}>
      {({ percentage, valueText }) => (
        <>
          <Label className="truncate">{label}</Label>
          <span className="muted">{valueText}</span>
          <div className="progress-track">
            <div className="progress-fill" style={{ width: `${percentage ?? 30}%` }} />
          </div>
        </>
      )}
    </ProgressBar>
  );
}
