import { DAY_MS } from '../../contract/limits.ts';
import type { Value } from './content.ts';
import { datetimeText, SPREADSHEET_EPOCH_MS } from './date-formats.ts';
import { numberOrId } from './number-formats.ts';
import { damaged } from './refusal.ts';
import { normalizeText } from './text-file.ts';
import type { Attributes, Workbook } from './xlsx-workbook.ts';

const DAYS_TO_1904 = 1462;
/** 31 December 9999. */
const LAST_SERIAL = 2_958_465;
const SHOWN_DIGITS = 15;
const BUILT_IN_DATES = [
  [14, 17],
  [22, 22],
  [27, 31],
  [36, 36],
  [50, 58],
] as const;
const BUILT_IN_TIMES = [
  [18, 21],
  [32, 35],
  [45, 47],
] as const;

type ShowNumber = (value: number) => Value;

function showDate(serial: number): Value {
  if (serial < 0 || serial > LAST_SERIAL) return serial;
  // Spreadsheets count a 29 February 1900 that never was.
  const days = serial < 60 ? serial + 1 : serial;
  return datetimeText(SPREADSHEET_EPOCH_MS + Math.round(days * DAY_MS)).replace(' 00:00:00', '');
}

/** A time of day, or a duration that may pass 24 hours. */
function showTime(days: number): Value {
  if (days < 0 || days > LAST_SERIAL) return days;
  const timeMs = Math.round(days * DAY_MS);
  const hours = String(Math.floor((timeMs * 24) / DAY_MS)).padStart(2, '0');
  return hours + datetimeText(timeMs).slice(13);
}

/** A postal code is often held as a number, with a format such as 00000 to show its zeros. */
function showPadded(value: number, mask: string): Value {
  const width = mask.replace(/\D/g, '').length;
  const digits = [...String(value).padStart(width, '0')];
  if (!Number.isInteger(value) || value < 0 || digits.length > width) return value;
  return mask.replace(/0/g, () => digits.shift() ?? '');
}

function showerOf(format: string | number, dayOffset: number): ShowNumber | undefined {
  const date: ShowNumber = (serial) =>
    serial < 1 ? showTime(serial) : showDate(serial + dayOffset);
  // A cell that shows only the time of a whole instant still holds its date.
  const time: ShowNumber = (serial) => (serial < 1000 ? showTime(serial) : date(serial));
  if (typeof format === 'number') {
    const isIn = ([first, last]: readonly [number, number]) => format >= first && format <= last;
    if (BUILT_IN_DATES.some(isIn)) return date;
    return BUILT_IN_TIMES.some(isIn) ? time : undefined;
  }
  const mask = format.replaceAll('\\', '');
  if (/^00+(?:-0+)*$/.test(mask)) return (value) => showPadded(value, mask);
  const code = format.slice(0, 255).replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general/gi, '');
  if (/[yd]|mmm/i.test(code)) return date;
  return /[hs]/i.test(code) ? time : undefined;
}

/** Returns the function that gives a cell's value, from its attributes and its text. */
export function createCellReader({ formats, strings, countsFrom1904 }: Workbook) {
  const showers = formats.map((format) => showerOf(format, countsFrom1904 ? DAYS_TO_1904 : 0));
  return ({ t: kind = 'n', s: style = '0' }: Attributes, text: string): Value => {
    if (text === '') return null;
    if (kind === 'b') return String(text === '1' || text === 'true');
    if (kind === 'd') return text.replace(/Z$/, '').replace(/T00:00:00(?:\.0+)?$/, '');
    if (kind === 's') {
      const shared = strings[Number(text)];
      if (shared === undefined) throw damaged('XLSX', undefined);
      return normalizeText(shared);
    }
    const value = kind === 'n' ? numberOrId(text) : text;
    if (typeof value === 'string' || !Number.isFinite(value)) return normalizeText(text);
    const show = showers[Number(style)];
    if (show) return show(value);
    // The digits past those that a spreadsheet shows are the noise of binary fractions.
    return text.length > SHOWN_DIGITS ? Number(value.toPrecision(SHOWN_DIGITS)) : value;
  };
}
