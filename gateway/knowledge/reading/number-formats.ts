import type { CellFormat } from './cell-format.ts';

/** A double holds any integer of this many digits, and so does a spreadsheet. */
const EXACT_DIGITS = 15;
const ZERO = 48;
const MINUS = 45;
const POINT = 46;
const CURRENCIES = ['$', '€', '£', '¥', '₹'];

/** For formats with numbers of their own: a long id stays as typed, as a double would round it. */
export function numberOrId(source: string): number | string {
  const isLongId = source.length > EXACT_DIGITS && /^-?\d{16,}(?:\.\d*)?$/.test(source);
  return isLongId ? source : Number(source);
}

/** The hot path. Refuses leading zeros and long ids, which stay text. */
function parsePlain(text: string, fractionAllowed: boolean): number | undefined {
  const first = text.charCodeAt(0) === MINUS ? 1 : 0;
  let end = first;
  let whole = 0;
  for (; end < text.length; end++) {
    const digit = text.charCodeAt(end) - ZERO;
    if (digit < 0 || digit > 9) break;
    whole = whole * 10 + digit;
  }
  const digits = end - first;
  if (digits === 0 || digits > EXACT_DIGITS) return undefined;
  if (digits > 1 && text.charCodeAt(first) === ZERO) return undefined;
  if (end === text.length) return first ? 0 - whole : whole;
  if (!fractionAllowed || text.charCodeAt(end) !== POINT || end + 1 === text.length) {
    return undefined;
  }
  for (end++; end < text.length; end++) {
    const digit = text.charCodeAt(end) - ZERO;
    if (digit < 0 || digit > 9) return undefined;
  }
  return Number(text);
}

function createParser(mark: '.' | ',', unit: string): (text: string) => number | undefined {
  const group = mark === '.' ? ',' : '.';
  const grouped = String.raw`[1-9]\d{0,2}(?:[${group} '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}`;
  const spelling = new RegExp(
    String.raw`^([-+]?)(0|[1-9]\d*|${grouped}|(?=[${mark}]))(?:[${mark}](\d+))?(?:[eE]([-+]?\d{1,3}))?$`,
  );
  return (typed) => {
    let text = typed.normalize('NFKC').replace('−', '-');
    // Accounts put a loss in brackets, or its minus sign last.
    text = text.replace(/^\((.*)\)$|^(.*\d)-$/, '-$1$2');
    if (unit === '%' && !text.endsWith(unit)) return undefined;
    if (unit) text = text.replace(`${unit} `, unit).replace(unit, '').trim();
    const [, sign, written, fraction, exponent] = spelling.exec(text) ?? [];
    if (written === undefined) return undefined;
    const whole = written.replace(/\D/g, '');
    const isCode = exponent !== undefined && !fraction && /^\d/.test(exponent);
    const isPhone = sign === '+' && !fraction && whole.length > 6;
    if (isCode || isPhone || whole.length > EXACT_DIGITS) return undefined;
    const power = Number(exponent ?? 0) - (unit === '%' ? 2 : 0);
    const value = Number(`${sign}${whole || 0}.${fraction ?? 0}e${power}`);
    return Number.isFinite(value) ? value : undefined;
  };
}

function formatsFor(mark: '.' | ',', unit: string): CellFormat[] {
  const parseSpelled = createParser(mark, unit);
  const assumes = { choice: 'decimalMark', option: mark } as const;
  if (unit) {
    const note =
      unit === '%' ? 'holds percentages, read as fractions of 1' : `holds amounts in ${unit}`;
    return [{ type: 'number', parse: parseSpelled, assumes, note }];
  }
  // 12.0 is how some programs write any whole number, but 12.00 is an amount.
  const amount = new RegExp(`[${mark}]\\d{2,}$`);
  function parseWhole(text: string): number | undefined {
    const value = parseSpelled(text);
    return Number.isSafeInteger(value) && !amount.test(text) ? value : undefined;
  }
  return [
    { type: 'integer', parse: (text) => parsePlain(text, false) ?? parseWhole(text), assumes },
    {
      type: 'number',
      parse: (text) => parsePlain(text, mark === '.') ?? parseSpelled(text),
      assumes,
    },
  ];
}

/** The narrowest come first. */
export const NUMBER_FORMATS: CellFormat[] = [
  { type: 'integer', parse: (text) => parsePlain(text, false) },
  ...['', ...CURRENCIES, '%'].flatMap((unit) => [
    ...formatsFor('.', unit),
    ...formatsFor(',', unit),
  ]),
];
