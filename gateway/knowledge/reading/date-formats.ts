import { DAY_MS } from '../../contract/limits.ts';
import type { CellFormat } from './cell-format.ts';

type Order = 'dmy' | 'mdy' | 'ymd';

const ISO_DATE = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])$/;
const ISO_DATETIME =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8]) (?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d$/;
const YEAR_FIRST = /^(\d{4})(?:[-/.]|年)(\d\d?)(?:[-/.]|月)(\d\d?)日?$/;
const NUMERIC = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME =
  /^(\d\d?)(?:st|nd|rd|th|er|\.)?[-/ ]?(?:de )?(\p{L}{3,10})[-/ .,]{0,2}(?:de )?(\d{4}|\d\d)$/u;
const NAME_THEN_DAY = /^(\p{L}{3,10})\.?[- ](\d\d?)(?:st|nd|rd|th)?(?:, ?|[- ])(\d{4})$/u;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? /i;
const TIME =
  /(?:T|,? )(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,9}))?)? ?([ap]m)? ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?$/i;
const LONGEST_SPELLING = 60;
const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
/** As spreadsheets do: 29 is 2029, and 30 is 1930. */
const CENTURY_PIVOT = 30;
export const SPREADSHEET_EPOCH_MS = Date.UTC(1899, 11, 30);

let monthsByName: Map<string, number> | undefined;

function monthNumber(name = ''): number | undefined {
  if (!monthsByName) {
    monthsByName = new Map();
    for (const locale of ['de', 'fr', 'es', 'it', 'pt', 'nl', 'en-GB', 'en']) {
      for (const month of ['long', 'short'] as const) {
        const names = new Intl.DateTimeFormat(locale, { month, timeZone: 'UTC' });
        for (let index = 0; index < 12; index++) {
          const spelled = names.format(Date.UTC(2000, index, 15));
          monthsByName.set(spelled.toLowerCase().replace('.', ''), index + 1);
        }
      }
    }
  }
  return monthsByName.get(name.toLowerCase());
}

function twoDigits(value: number): string {
  return value < 10 ? `0${value}` : String(value);
}

function isoDate(typedYear = '', typedMonth: string | number = 0, typedDay = '') {
  const [month, day] = [Number(typedMonth), Number(typedDay)];
  let year = Number(typedYear);
  if (typedYear.length === 2) year += year < CENTURY_PIVOT ? 2000 : 1900;
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const lastDay = month === 2 && isLeap ? 29 : (DAYS_IN_MONTH[month - 1] ?? 0);
  if (typedYear.length < 2 || day < 1 || day > lastDay) return undefined;
  return `${String(year).padStart(4, '0')}-${twoDigits(month)}-${twoDigits(day)}`;
}

/** With no order, reads only the spellings that leave no doubt. */
function parseDate(typed: string, order?: Order): string | undefined {
  if (ISO_DATE.test(typed)) return typed;
  if (typed.length > LONGEST_SPELLING) return undefined;
  const numeric = order && NUMERIC.exec(typed);
  if (numeric) {
    const [, first, separator, second, third = ''] = numeric;
    // 1.2.10 is a version; a date with points and a short year has all its zeros.
    if (separator === '.' && third.length === 2 && typed.length < 8) return undefined;
    if (order === 'ymd') return third.length === 2 ? isoDate(first, second, third) : undefined;
    return order === 'dmy' ? isoDate(third, second, first) : isoDate(third, first, second);
  }
  const yearFirst = YEAR_FIRST.exec(typed);
  if (yearFirst) return isoDate(yearFirst[1], yearFirst[2], yearFirst[3]);
  const text = typed.replace(WEEKDAY, '');
  const dayFirst = DAY_THEN_NAME.exec(text);
  if (dayFirst) return isoDate(dayFirst[3], monthNumber(dayFirst[2]), dayFirst[1]);
  const nameFirst = NAME_THEN_DAY.exec(text);
  return nameFirst ? isoDate(nameFirst[3], monthNumber(nameFirst[1]), nameFirst[2]) : undefined;
}

/** Writes an instant as it is stored. */
export function datetimeText(timeMs: number): string {
  return new Date(timeMs)
    .toISOString()
    .replace('T', ' ')
    .replace(/\.?0*Z$/, '');
}

function parseDatetime(typed: string, order: Order | undefined, zoned: boolean) {
  if (ISO_DATETIME.test(typed)) return typed;
  if (typed.length > LONGEST_SPELLING) return undefined;
  const time = TIME.exec(typed);
  const date = parseDate(typed.slice(0, time?.index), order);
  if (!date || !time) return date && `${date} 00:00:00`;
  const [, typedHour, minute, second = '00', typedFraction = '', half, zone] = time;
  let hour = Number(typedHour);
  if (hour > (half ? 12 : 23) || (zone && !zoned)) return undefined;
  if (half) hour = (hour % 12) + (half.toLowerCase() === 'pm' ? 12 : 0);
  const fraction = `.${typedFraction}`.replace(/\.?0*$/, '');
  const local = `${date} ${twoDigits(hour)}:${minute}:${second}`;
  if (!zone || !/\d/.test(zone)) return local + fraction;
  const offset = `${zone.slice(0, 3)}:${zone.slice(3).replace(':', '') || '00'}`;
  const timeMs = Date.parse(local.replace(' ', 'T') + offset);
  return Number.isNaN(timeMs) ? undefined : datetimeText(timeMs) + fraction;
}

function formatsFor(order?: Order): CellFormat[] {
  const assumes = order && ({ choice: 'dateOrder', option: order } as const);
  const note = 'holds times with a time zone, which were converted to UTC';
  return [
    { type: 'date', parse: (text) => parseDate(text, order), assumes },
    { type: 'datetime', parse: (text) => parseDatetime(text, order, false), assumes },
    { type: 'datetime', parse: (text) => parseDatetime(text, order, true), assumes, note },
  ];
}

export const DATE_FORMATS = ([undefined, 'dmy', 'mdy', 'ymd'] as const).flatMap(formatsFor);

/** 20240131 could be any number, so this is only for a column that is known to hold dates. */
export const COMPACT_DATE: CellFormat = {
  type: 'date',
  parse(text) {
    const [, year, month, day] = /^((?:19|20)\d\d)(\d\d)(\d\d)$/.exec(text) ?? [];
    return isoDate(year, month, day);
  },
};

function parseSerial(text: string): string | undefined {
  if (!/^[1-7]\d{4}(?:\.\d+)?$/.test(text)) return undefined;
  return datetimeText(SPREADSHEET_EPOCH_MS + Math.round((Number(text) * DAY_MS) / 1000) * 1000);
}

/** A spreadsheet's count of days, from 1927 on. Only the user can say that a number is one. */
export const SERIAL_DATES: CellFormat[] = [
  {
    type: 'date',
    parse: (text) => (text.includes('.') ? undefined : parseSerial(text)?.slice(0, 10)),
  },
  { type: 'datetime', parse: parseSerial },
];
