import { Parser } from 'htmlparser2';
import { GATE_LIMITS, READING_LIMITS } from '../../contract/limits.ts';
import type { Passage } from './content.ts';
import { cleanText, cutPassages } from './passages.ts';
import { tooLarge } from './refusal.ts';

const NOT_TEXT = new Set(['script', 'style', 'template', 'iframe']);
const LINES = new Set([
  'br',
  'li',
  'tr',
  'dt',
  'dd',
  'div',
  'option',
  'caption',
  'summary',
  'text',
]);
const PARAGRAPHS = new Set(
  'p ul ol dl table pre blockquote hr title section article header footer nav aside main figure figcaption address form details'.split(
    ' ',
  ),
);

/** Gathers the text under each heading. A table's row becomes one line, with bars between cells. */
class SectionWriter {
  readonly sections: Passage[] = [];
  #text = '';
  /** White space that is owed before the next word. */
  #gap = '';
  #hasBody = false;
  #headings: { level: number; title: string }[] = [];
  #openHeading: { level: number; title: string } | undefined;
  /** The next number of each open list; NaN for bullets. */
  readonly #lists: number[] = [];
  #isFirstCell = true;
  readonly #depth = { all: 0, skipped: 0, cell: 0, pre: 0 };

  open(name: string, attributes: Record<string, string>): void {
    this.#count(name, 1);
    if (this.#depth.all > READING_LIMITS.elementDepth) {
      throw tooLarge('its elements are nested too deeply', `${READING_LIMITS.elementDepth} levels`);
    }
    this.#breakAt(name);
    if (/^h[1-6]$/.test(name)) {
      this.#closeHeading();
      // A heading with nothing under it joins the section that follows.
      if (this.#hasBody) this.endSection();
      this.#openHeading = { level: Number(name[1]), title: '' };
    } else if (name === 'ol' || name === 'ul') {
      this.#lists.push(name === 'ol' ? Number(attributes.start ?? 1) : NaN);
    } else if (name === 'li') {
      const number = this.#lists.at(-1) ?? NaN;
      if (this.#lists.length > 0) this.#lists.splice(-1, 1, number + 1);
      this.write(Number.isNaN(number) ? '- ' : `${number}. `);
    } else if (name === 'tr') {
      this.#isFirstCell = true;
    } else if (name === 'td' || name === 'th') {
      if (!this.#isFirstCell) this.write(' | ');
    } else if (name === 'img' && attributes.alt) {
      this.write(` ${attributes.alt} `);
    }
  }

  close(name: string): void {
    this.#count(name, -1);
    this.#breakAt(name);
    if (/^h[1-6]$/.test(name)) this.#closeHeading();
    else if (name === 'ol' || name === 'ul') this.#lists.pop();
    else if (name === 'td' || name === 'th') this.#isFirstCell = false;
  }

  write(raw: string): void {
    if (this.#depth.skipped > 0) return;
    const text = this.#depth.pre > 0 ? raw : raw.replace(/\s+/g, ' ');
    const words = this.#depth.pre > 0 ? text : text.trim();
    if (this.#openHeading) this.#openHeading.title += text;
    if (!text.startsWith(words) || !words) this.#gap ||= ' ';
    if (!words) return;
    this.#text += this.#gap + words;
    this.#gap = text.endsWith(words) ? '' : ' ';
    this.#hasBody ||= !this.#openHeading;
  }

  endSection(): void {
    const heading = this.#headings.map(({ title }) => title).join(' > ');
    this.sections.push({ text: this.#text, ...(heading && { heading }) });
    this.#text = '';
    this.#hasBody = false;
  }

  #count(name: string, step: number): void {
    this.#depth.all += step;
    if (NOT_TEXT.has(name)) this.#depth.skipped += step;
    else if (name === 'td' || name === 'th') this.#depth.cell += step;
    else if (name === 'pre') this.#depth.pre += step;
  }

  #breakAt(name: string): void {
    const isParagraph = PARAGRAPHS.has(name) || /^h[1-6]$/.test(name);
    if (!isParagraph && !LINES.has(name)) return;
    if (this.#openHeading) this.#openHeading.title += ' ';
    if (this.#depth.cell > 0 || (name === 'p' && this.#lists.length > 0)) this.#gap ||= ' ';
    else if (this.#gap !== '\n\n') this.#gap = isParagraph ? '\n\n' : '\n';
  }

  #closeHeading(): void {
    if (!this.#openHeading) return;
    const { level } = this.#openHeading;
    const title = cleanText(this.#openHeading.title).replace(/\s+/g, ' ');
    this.#openHeading = undefined;
    // A whole paragraph set as a heading is still in the text, but makes no citation.
    if (!title || title.length > GATE_LIMITS.nameChars) return;
    this.#headings = [...this.#headings.filter((outer) => outer.level < level), { level, title }];
  }
}

/** Only parses: nothing that the page refers to is loaded, and nothing in it is run. */
export function htmlPassages(html: string): Passage[] {
  const writer = new SectionWriter();
  new Parser({
    onopentag: (name, attributes) => writer.open(name, attributes),
    onclosetag: (name) => writer.close(name),
    ontext: (text) => writer.write(text),
  }).end(html);
  writer.endSection();
  return writer.sections.flatMap(cutPassages);
}
