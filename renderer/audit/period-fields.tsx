import { TextField } from '../components/fields.tsx';

/** Two days here, each empty for no limit. */
export interface Days {
  first: string;
  last: string;
}

export const ALL_DAYS: Days = { first: '', last: '' };
/** Without it the field takes a year of six digits, which is no instant. */
const LAST_DAY = '9998-12-31';

/** The instant at which a day starts here, `daysLater` days on. */
function startOf(day: string, daysLater: number): string | undefined {
  if (day === '') return undefined;
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return date.toISOString();
}

export function periodOf({ first, last }: Days) {
  return { from: startOf(first, 0), to: startOf(last, 1) };
}

export function PeriodFields({ value, onChange }: { value: Days; onChange: (days: Days) => void }) {
  const day = { type: 'date', max: LAST_DAY };
  return (
    <>
      <TextField
        {...day}
        label="First day"
        value={value.first}
        onChange={(first) => onChange({ ...value, first })}
      />
      <TextField
        {...day}
        label="Last day"
        value={value.last}
        onChange={(last) => onChange({ ...value, last })}
      />
    </>
  );
}
