const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const time = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const date = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const number = new Intl.NumberFormat();
const BYTE_UNITS = ['bytes', 'kB', 'MB', 'GB', 'TB'];

export function formatInstant(instant: string): string {
  return dateTime.format(new Date(instant));
}

/** For a narrow list: the time if it is today, and otherwise the date. */
export function formatBriefly(instant: string): string {
  const then = new Date(instant);
  return (then.toDateString() === new Date().toDateString() ? time : date).format(then);
}

export function formatNumber(value: number): string {
  return number.format(value);
}

export function formatCount(count: number, one: string, many = `${one}s`): string {
  return `${number.format(count)} ${count === 1 ? one : many}`;
}

export function formatBytes(sizeBytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(sizeBytes, 1)) / 3), BYTE_UNITS.length - 1);
  const scaled = Math.round((sizeBytes / 1000 ** power) * 10) / 10;
  return `${number.format(scaled)} ${BYTE_UNITS[power]}`;
}

/** An estimate, in the largest unit of which it has at least two. */
export function formatDuration(seconds: number): string {
  if (seconds < 120) return formatCount(Math.round(seconds), 'second');
  if (seconds < 7200) return formatCount(Math.round(seconds / 60), 'minute');
  return formatCount(Math.round(seconds / 360) / 10, 'hour');
}

/** `branch_promote` becomes "Branch promote". */
export function humanise(code: string): string {
  const words = code.replaceAll(/[_.]/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function fileName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}
