import { isValidIBAN } from 'ibantools';

export type SensitiveKind = 'email' | 'phone' | 'address' | 'card' | 'bank' | 'identity';

interface SensitiveSpan {
  kind: SensitiveKind;
  start: number;
  end: number;
}

interface Rule {
  kind: SensitiveKind;
  /** Skips the rule cheaply when the text cannot match. */
  needs: RegExp;
  /** Its group, if it has one, ends the match and is the span. Every repetition is bounded. */
  pattern: RegExp;
  /** How many of the match's leading characters are sensitive; 0 for a false alarm. */
  measure?(match: string, before: string): number;
}

const CONTEXT_CHARS = 32;
const MAY_BE_SENSITIVE = /[\d@]/;
const PLAIN_NUMBER_OR_DATE = /^(?:-?\d{1,12}(?:\.\d{1,6})?|\d{4}-\d\d-\d\d(?:[ T][\d:.]+Z?)?)$/;
const SEVERAL_DIGITS = /\d(?:\D{0,3}\d){5}/;

/** Not the middle of a word, a code such as `RO-20221108`, or an amount. */
const START = String.raw`(?<![\p{sc=Latin}\d]|[\p{sc=Latin}\d][-_]|\d[.,/])`;
const END = String.raw`(?![\p{sc=Latin}\d]|[-_.,/]\d)`;
const GAP = String.raw`[ \u00a0\u202f\u2010-\u2013-]`;
const PHONE_GAP = String.raw`(?:${GAP}|[./]){1,3}`;
const DIALLED = String.raw`\+?(?:\(\+?\d{1,5}\) ?|\d)(?:(?:${PHONE_GAP})?(?:\(\d{1,5}\) ?|\d)){4,24}`;
const AFTER_LABEL = String.raw`(?:[ _.-]{0,2}(?:number|num|no|nr|is|was|at|on|me|us|him|her|them)\b){0,3}[\s.:#="'|]{0,6}`;
const KEY_LABEL =
  /\b(?:order|invoice|ref|reference|sku|part|item|serial|tracking|isbn|ean|gtin|imei|id|claim|policy|ticket|case|batch|lot|po)(?:[ _]?(?:number|no|nr|id))?[\s.:#="]{0,4}$/i;
const DATE =
  /^\d\d?([-./])\d\d?\1(?:\d\d|\d{4})(?![-./]?\d)|^\d{4}-\d\d-\d\d(?!\d)|^\d\d[-./](?:19|20)\d\d(?![-./]?\d)/;
const NUMBERED_DATE = /^\(\d+\) ?(?:\d\d?[-./]\d\d?[-./]\d{4}|\d{4}-\d\d-\d\d)(?!\d)/;
const CARD_PREFIX = /^(?:4|5[0-8]|2[2-7]|3[04-8]|6[02457])/;

function digitsOf(text: string): string {
  return text.replace(/\D/g, '');
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let i = 0; i < digits.length; i++) {
    const digit = Number(digits[digits.length - 1 - i]) * (1 + (i % 2));
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 === 0;
}

/** A number is often followed by another, such as a card's expiry, so shorter runs are tried. */
function longestValid(match: string, isValid: (compact: string) => boolean): number {
  const groups = [...match.matchAll(/[a-z\d]+/gi)];
  for (let last = groups.at(-1); last; groups.pop(), last = groups.at(-1)) {
    if (isValid(groups.join(''))) return last.index + last[0].length;
  }
  return 0;
}

function isCardNumber(digits: string): boolean {
  // Thirteen digits are far more often a barcode than a card.
  return digits.length > 13 && digits.length < 20 && CARD_PREFIX.test(digits) && passesLuhn(digits);
}

function measurePhone(fewestDigits: number): Rule['measure'] {
  return (match, before) => {
    if (DATE.test(match) || KEY_LABEL.test(before)) return 0;
    return digitsOf(match).length >= fewestDigits ? match.length : 0;
  };
}

function unlessKey(match: string, before: string): number {
  return KEY_LABEL.test(before) ? 0 : match.length;
}

function shaped(source: string): RegExp {
  return new RegExp(`${START}(?:${source})${END}`, 'gu');
}

function labelled(labels: string, value: string): RegExp {
  return new RegExp(String.raw`\b(?:${labels})${AFTER_LABEL}(${value})(?!\d)`, 'gi');
}

const STREET_TYPES =
  'Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Drive|Dr|Lane|Ln|Way|Court|Ct|Place|Pl|Square|Sq|Terrace|Parkway|Pkwy|Highway|Hwy|Crescent|Gardens';
const STREET_ENDINGS = 'straße|strasse|str\\.|gasse|platz|allee|weg|straat|gatan|vägen|veien|gade';
const STREET_OPENINGS = 'rue|avenue|boulevard|chemin|quai|impasse';
const PROPER_WORD = String.raw`\p{Lu}[\p{L}.'’-]{0,24}`;

const RULES: Rule[] = [
  {
    kind: 'email',
    needs: /@/,
    pattern:
      /(?<![\p{L}\d._%+-])[\p{L}\d._%+-][\p{L}\d._%+'-]{0,127}@(?:[\p{L}\d-]{1,63}\.){1,8}\p{L}{2,24}/gu,
  },
  {
    kind: 'bank',
    needs: /[a-z]{2}\d\d/i,
    pattern: /\b[a-z]{2}\d\d(?:[\s-]?[a-z\d]){11,30}/gi,
    measure: (match) => longestValid(match, (compact) => isValidIBAN(compact.toUpperCase())),
  },
  {
    kind: 'card',
    needs: SEVERAL_DIGITS,
    pattern: new RegExp(
      String.raw`${START}(?:\d{14,19}|\d{4}(?:(?:${GAP}|\n)\d{3,6}){2,4})(?!\d)`,
      'gu',
    ),
    measure: (match, before) => (KEY_LABEL.test(before) ? 0 : longestValid(match, isCardNumber)),
  },
  {
    kind: 'card',
    needs: SEVERAL_DIGITS,
    pattern: labelled('card|visa|mastercard|amex', String.raw`\d(?:${GAP}?\d){12,18}`),
  },
  {
    kind: 'bank',
    needs: SEVERAL_DIGITS,
    pattern: labelled(
      'account|acct|a/c|sort code|routing|aba|bsb|konto(?:nummer)?|iban',
      String.raw`(?:[a-z]{2})?\d(?:${GAP}?\d){5,29}(?![.,]\d)`,
    ),
    measure: (match) => (/^\d{4}-\d\d-\d\d$/.test(match) ? 0 : match.length),
  },
  {
    kind: 'identity',
    needs: SEVERAL_DIGITS,
    // US Social Security, UK National Insurance, Brazilian CPF and Swiss AHV numbers.
    pattern: shaped(
      String.raw`\d{3}-\d\d-\d{4}|[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]|\d{3}\.\d{3}\.\d{3}-\d\d|756\.\d{4}\.\d{4}\.\d\d`,
    ),
    measure: unlessKey,
  },
  {
    kind: 'identity',
    needs: SEVERAL_DIGITS,
    pattern: labelled(
      String.raw`passport|ssn|social security|national (?:id|insurance)|nino|nhs|identity (?:card|document)|id card|tax id|driv(?:er['’]?s?|ing) licen[cs]e|aadhaar|dni|cpf|bsn|pesel`,
      String.raw`(?:[a-z]{1,5}[ -]?)?\d(?:[ .-]?\d|[a-z]){5,19}`,
    ),
    measure: (match) => (DATE.test(match.replace(/^[a-z]+ /, '')) ? 0 : match.length),
  },
  {
    kind: 'phone',
    needs: SEVERAL_DIGITS,
    pattern: labelled(
      '(?:tele|cell)?phone|tel|telefon|fax|mobile|mob|cell|call|dial|whatsapp',
      DIALLED,
    ),
    measure: measurePhone(6),
  },
  {
    kind: 'phone',
    needs: /[+(]\d/,
    pattern: shaped(String.raw`(?=\+[1-9]|\(\+?\d{1,5}\)|1 \(\d{3}\))${DIALLED}`),
    measure(match, before) {
      const isAmount = /^\+\d+\.\d{1,6}$|^\+\d{1,3}(?:[ .]\d{3}){1,2}$/.test(match);
      const isCitation = /^\((?:19|20)\d\d\)/.test(match);
      if (isAmount || isCitation || NUMBERED_DATE.test(match)) return 0;
      return measurePhone(8)?.(match, before) ?? 0;
    },
  },
  {
    kind: 'phone',
    needs: SEVERAL_DIGITS,
    // With a trunk prefix; North American; in pairs; a British mobile number with no gaps.
    pattern: shaped(
      String.raw`0\d{1,4}(?:${GAP}|/| / )\d{2,8}(?:${GAP}\d{2,6}){0,4}|(?:1[ .-])?[2-9]\d\d(?:${GAP}\d{3}${GAP}|\.\d{3}\.)\d{4}|0\d(?:\.\d\d){4}|07\d{9}`,
    ),
    // Five digits and then three or four are a postal code.
    measure: (match, before) =>
      /^\d{5}-\d{3,4}$/.test(match) ? 0 : (measurePhone(9)?.(match, before) ?? 0),
  },
  {
    kind: 'phone',
    needs: SEVERAL_DIGITS,
    // Four pairs, unless they are an address on a private network.
    pattern: shaped(String.raw`(?!10)\d\d(?:\.\d\d){3}`),
    measure: unlessKey,
  },
  {
    kind: 'address',
    needs: new RegExp(String.raw` (?:${STREET_TYPES})\b`),
    pattern: shaped(
      String.raw`\d{1,5}[A-Za-z]?,? (?:(?:${PROPER_WORD}|\d{1,3}(?:st|nd|rd|th)) ){1,4}(?:${STREET_TYPES})`,
    ),
    measure: unlessKey,
  },
  {
    kind: 'address',
    needs: new RegExp(`(?:${STREET_ENDINGS}) ?\\d|\\d,? (?:${STREET_OPENINGS}) |box \\d`, 'i'),
    pattern: shaped(
      String.raw`${PROPER_WORD}(?:${STREET_ENDINGS}) ?\d{1,4}[a-z]?|${PROPER_WORD} (?:Straße|Strasse|Str\.) ?\d{1,4}[a-z]?|\d{1,4},? (?:${STREET_OPENINGS}) (?:\p{Ll}{1,3}[ '’]){0,2}${PROPER_WORD}|P\.? ?O\.? Box \d{1,6}`,
    ),
  },
];

function findByRule(text: string, rule: Rule, spans: SensitiveSpan[]): void {
  const { pattern, kind } = rule;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const value = match[1] ?? match[0];
    const start = pattern.lastIndex - value.length;
    const before = text.slice(Math.max(0, start - CONTEXT_CHARS), start);
    const length = rule.measure?.(value, before) ?? value.length;
    if (length > 0) spans.push({ kind, start, end: start + length });
    // A false alarm may overlap the start of a true one.
    pattern.lastIndex = start + Math.max(length, 1);
  }
}

/**
 * Finds contact details and card, bank and identity numbers, in order and without overlaps, in
 * linear time. A bare run of digits counts only with a checksum or a label, so keys are left alone.
 */
export function findSensitive(text: string): SensitiveSpan[] {
  if (!MAY_BE_SENSITIVE.test(text)) return [];
  if (PLAIN_NUMBER_OR_DATE.test(text) && !/^07\d{9}$/.test(text)) return [];
  const found: SensitiveSpan[] = [];
  const hasSeveralDigits = SEVERAL_DIGITS.test(text);
  for (const rule of RULES) {
    const applies = rule.needs === SEVERAL_DIGITS ? hasSeveralDigits : rule.needs.test(text);
    if (applies) findByRule(text, rule, found);
  }
  const spans: SensitiveSpan[] = [];
  for (const span of found.sort((a, b) => a.start - b.start)) {
    const last = spans.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else spans.push(span);
  }
  return spans;
}

export function replaceSpans(
  text: string,
  spans: SensitiveSpan[],
  replace: (span: SensitiveSpan) => string,
): string {
  let replaced = '';
  let position = 0;
  for (const span of spans) {
    replaced += text.slice(position, span.start) + replace(span);
    position = span.end;
  }
  return replaced + text.slice(position);
}
