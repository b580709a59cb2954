import { READING_LIMITS } from '../../contract/limits.ts';
import { findSensitive, type SensitiveKind } from '../../formats/sensitive-text.ts';
import type { Column, ProposedLabel } from './content.ts';
import { headerWords } from './header-words.ts';

const REASONS: Record<SensitiveKind, string> = {
  email: 'email addresses',
  phone: 'phone numbers',
  address: 'postal addresses',
  card: 'card numbers',
  bank: 'bank account numbers',
  identity: 'identity numbers',
};

/** A space in a phrase is optional, so `homephone` and `creditcard` match as typed. */
function phrases(...lists: string[]): RegExp {
  return new RegExp(`\\b(?:${lists.join('|').replaceAll(' ', ' ?')})(?:s|es)?\\b`);
}

const NUMBER = '(?:number|num|no|nr|nbr)';
const MASKED_HEADERS: [SensitiveKind, RegExp][] = [
  ['email', phrases('\\w*e mail(?: address)?|^mail$|courriel|correo')],
  [
    'phone',
    phrases(
      `(?:tele|cell|home|work|mobile)?phone(?: ${NUMBER})?|tel|telefon\\w*|(?:tele)?fax|mobile`,
      `mobil|movil|handy|celular|^cell$|(?:cell|contact) ${NUMBER}|msisdn|whats app`,
    ),
  ],
  [
    'address',
    phrases(
      '(?<!(?:ip|mac|web|url|memory) )address|addr|street|strasse|straße|adresse|anschrift',
      'direccion|indirizzo|endereco',
    ),
  ],
  [
    'card',
    phrases(
      `(?:credit|debit|payment) card|(?:card|cc) ${NUMBER}|^card$|^pan$|cvv|cvc|kreditkarte\\w*`,
    ),
  ],
  [
    'bank',
    phrases(
      `iban|bank (?:account|acct)|(?:account|acct|routing) ${NUMBER}|sort code|bsb`,
      `konto ${NUMBER}|kontonummer`,
    ),
  ],
  [
    'identity',
    phrases(
      `ssn|social (?:security|insurance)|passport(?: ${NUMBER})?`,
      `national (?:id|insurance|identity)|nino|(?:ni|nhs|identity|tax|licen[cs]e) ${NUMBER}`,
      'tax (?:payer )?id|id card|identity (?:card|document)|driv(?:er s?|ing) licen[cs]e',
      'aadhaar|dni|cpf|bsn|pesel|personnummer|(?:personal)?ausweis\\w*|reisepass\\w*|steuer id',
    ),
  ],
];

/** The categories of Articles 9 and 10 of the GDPR. */
const SPECIAL_HEADERS: [string, RegExp][] = [
  [
    'health',
    phrases(
      'diagnos[ie]s?|icd|medical|medication|prescription|disabilit(?:y|ie)|allerg(?:y|ie)',
      'blood (?:type|group|pressure)|^health$|(?:mental|patient|employee) health',
      'health (?:condition|status|record|note|issue)|illness|disease|symptom|pregnan(?:t|cy)',
      'hiv|vaccination|sick (?:leave|note|day)|krankheit',
    ),
  ],
  ['racial or ethnic origin', phrases('ethnic(?:ity)?|racial|race$|caste')],
  ['religion or belief', phrases('religion|religious|faith|konfession')],
  ['political opinions', phrases('political|party (?:affiliation|membership)|voting intention')],
  [
    'trade union membership',
    phrases('trade union|union (?:member(?:ship)?|status|due)|gewerkschaft'),
  ],
  ['sex life or orientation', phrases('sexual(?:ity)?|sex life|gender identity')],
  ['genetic or biometric data', phrases('genetic|genotype|dna|biometric|^fingerprint')],
  ['criminal records', phrases('criminal|conviction|offen[cs]e')],
];

const SPECIAL_VALUES: [string, RegExp][] = [
  [
    'religion or belief',
    /^(?:christian(?:ity)?|(?:roman )?catholic|protestant|muslim|islam|jewish|hindu|buddhist|sikh|atheist)$/i,
  ],
  ['sex life or orientation', /^(?:heterosexual|homosexual|bisexual|gay|lesbian)$/i],
  [
    'racial or ethnic origin',
    /^(?:caucasian|hispanic(?: or latino)?|(?:black or )?african american|white british)$/i,
  ],
];

/** A header that ends so tells of the thing, as `PhoneType` does, and does not hold it. */
const ABOUT_THE_THING = phrases(
  '(?:type|kind|count|total|status|verified|flag|brand|model|provider|country|city|state|region|date|expiry|price|cost|amount|balance|limit|fee|opt in|consent|subject|body|app|user|sale|plan)(?=s?$)',
);
const POSTAL_CODE = phrases('(?:post(?:al)?|zip) code|^zip$|zip$|plz');
/** Sensitive values in this share of a column are no accident. */
const TELLING_SHARE = 0.3;

function kindByHeader(header: string): SensitiveKind | undefined {
  const words = headerWords(header).join(' ');
  if (ABOUT_THE_THING.test(words) || /^(?:is|has|number of|num) /.test(words)) return undefined;
  const kind = MASKED_HEADERS.find(([, pattern]) => pattern.test(words))?.[0];
  // `AddressID` is the key of an address, but `NationalID` is the number itself.
  const isKey = /(?:^| )(?:id|key|sk|fk)$/.test(words) && kind !== 'identity' && kind !== 'email';
  return isKey ? undefined : kind;
}

function kindByValues(sample: string[]): SensitiveKind | undefined {
  const kinds = sample.flatMap((value) => {
    if (value.length > READING_LIMITS.freeTextChars) return [];
    const spans = findSensitive(value).filter(({ start, end }) => end - start > value.length / 2);
    return spans.map(({ kind }) => kind);
  });
  const [commonest] = [...Map.groupBy(kinds, (kind) => kind)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  return kinds.length >= sample.length * TELLING_SHARE ? commonest?.[0] : undefined;
}

function specialCategory(header: string, sample: string[]): string | undefined {
  const words = headerWords(header).join(' ');
  const byHeader = SPECIAL_HEADERS.find(([, pattern]) => pattern.test(words));
  const byValues = SPECIAL_VALUES.find(([, pattern]) => {
    const hits = sample.filter((value) => pattern.test(value));
    // Christian is a first name too, so one word alone says nothing.
    return new Set(hits).size > 1 && hits.length >= sample.length * TELLING_SHARE;
  });
  return (byHeader ?? byValues)?.[0];
}

/** Whether the header names something spelled in digits that is no quantity. */
export function namesACode(header: string): boolean {
  const words = headerWords(header).join(' ');
  const kind = kindByHeader(header);
  if (kind && kind !== 'address' && kind !== 'email') return true;
  return POSTAL_CODE.test(words) || /\bversion$/.test(words);
}

/** `sample` holds some of the column's values, as typed. */
export function proposeLabel(
  column: Column,
  sample: string[],
  longestChars: number,
): ProposedLabel {
  const freeText = longestChars > READING_LIMITS.freeTextChars;
  const category = specialCategory(column.name, sample);
  if (category) return { visibility: 'hidden', special: true, freeText, reason: category };
  const mayHoldDetails = column.type === 'text' || column.type === 'integer';
  const kind = mayHoldDetails ? (kindByHeader(column.name) ?? kindByValues(sample)) : undefined;
  if (kind) return { visibility: 'masked', special: false, freeText, reason: REASONS[kind] };
  return { visibility: 'visible', special: false, freeText };
}
