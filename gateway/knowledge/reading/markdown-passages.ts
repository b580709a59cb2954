import MarkdownIt from 'markdown-it';
import type { Passage } from './content.ts';
import { htmlPassages } from './html-passages.ts';
import { cleanText } from './passages.ts';

/** Its closing dashes would turn it into a heading. */
const FRONT_MATTER = /^---\n([^]{0,10000}?)\n---(?=\n|$)/;
const HTML_TAG =
  /^<\/?(?:a|b|i|u|p|br|hr|em|ol|ul|li|td|th|tr|div|img|kbd|pre|sub|sup|code|span|h[1-6]|table|thead|tbody|style|script|strong|center|details|summary)\b|^<!--/i;

const markdown = new MarkdownIt({ html: true });
// People write <name> and List<String> as text, which a browser would swallow.
markdown.renderer.rules.html_inline = markdown.renderer.rules.html_block = (tokens, index) => {
  const content = tokens[index]?.content ?? '';
  return HTML_TAG.test(content.trimStart()) ? content : markdown.utils.escapeHtml(content);
};

export function markdownPassages(source: string): Passage[] {
  const text = cleanText(source).replace(FRONT_MATTER, '```\n$1\n```');
  return htmlPassages(markdown.render(text));
}
