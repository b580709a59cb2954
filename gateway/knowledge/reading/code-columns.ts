import type { CellFormat } from './cell-format.ts';
import type { Value } from './content.ts';
import { headerWords } from './header-words.ts';

/** Codes collide within their first few, so a long column need not be held in memory. */
const MOST_WATCHED_VALUES = 20_000;
const DOTTED_CODE = /^\d+(?:[.,]\d{1,4})?$/;
const CODE_HEADER =
  /(?:^| )(?:sku|\w*code|version|ver|revision|rev|release|build|(?:sub)?section|clause|chapter|paragraph|article|item|part|step|ref|reference|wbs|icd|id|key|no|nr|\w+nummer|artikel|abschnitt|kapitel|codigo)(?: (?:number|num|\d+))?$/;
const QUANTITY_WORD =
  /\b(?:\w*price|\w*preis|prix|precio|cost|amount|betrag|total|sum|balance|fee|tax|rate|discount|salary|pay|sale|revenue|profit|quantity|qty|weight|length|width|height|area|volume|score|rating|hour|percent|temp|temperature|usd|eur|gbp)s?\b/;

/** Data frames write the whole numbers of a column that has gaps as 12.0. */
const FLOATED_ID: CellFormat = {
  type: 'integer',
  parse: (text) => (/^(?:0|[1-9]\d{0,14})(?:\.0)?$/.test(text) ? Number(text) : undefined),
};

/** Under `Section` or `SKU`, 1.10 is a name and not a fraction. Under `Price per SKU` it is not. */
export function namesAnIdentifier(header: string): boolean {
  const words = headerWords(header).join(' ');
  return CODE_HEADER.test(words) && !/\b(?:per|by|cross) |^(?:price|cost) /.test(words);
}

/** Leaves out the formats that would respell an identifier. Plain whole numbers lose nothing. */
export function identifierFormats(header: string, formats: CellFormat[]): CellFormat[] {
  const kept = formats.filter(({ assumes }) => assumes?.choice !== 'decimalMark');
  const isId = /^(?:id|key|no|nr)$/.test(headerWords(header).at(-1) ?? '');
  return isId ? [...kept, FLOATED_ID] : kept;
}

/** Finds a column in which no spelling comes twice, and yet two would become the same number. */
export class SpellingWatch {
  hasCollision = false;
  /** False once more cells cannot change the answer. */
  isOpen: boolean;
  readonly #spellings = new Set<string>();
  readonly #values = new Set<Value>();

  constructor(header: string) {
    this.isOpen = !QUANTITY_WORD.test(headerWords(header).join(' '));
  }

  /** Returns whether it wants to see more. */
  see(text: string, value: Value): boolean {
    if (this.#spellings.has(text) || !DOTTED_CODE.test(text)) {
      this.isOpen = this.hasCollision = false;
    } else {
      this.#spellings.add(text);
      this.#values.add(value);
      this.hasCollision = this.#values.size < this.#spellings.size;
      this.isOpen = this.#spellings.size < MOST_WATCHED_VALUES;
    }
    if (this.isOpen) return true;
    this.#spellings.clear();
    this.#values.clear();
    return false;
  }
}
