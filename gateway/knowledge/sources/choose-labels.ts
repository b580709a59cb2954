import type { ColumnLabels } from '../../contract/knowledge/sources.ts';
import { shownToAgents, STRICTNESS, strictest } from '../store/labels.ts';

/** Labels that are at least as strict as each of these. */
export function strictestLabels(all: ColumnLabels[]): ColumnLabels {
  const freeTexts = all.filter(({ freeText }) => freeText);
  return {
    visibility: strictest(all.map(({ visibility }) => visibility)),
    special: all.some(({ special }) => special),
    freeText: freeTexts.length > 0,
    trusted: freeTexts.length > 0 && freeTexts.every(({ trusted }) => trusted),
  };
}

export function withChoices(labels: ColumnLabels, choices: Partial<ColumnLabels>[]): ColumnLabels {
  return choices.reduce<ColumnLabels>(
    (chosen, choice) => ({
      visibility: choice.visibility ?? chosen.visibility,
      special: choice.special ?? chosen.special,
      freeText: choice.freeText ?? chosen.freeText,
      trusted: choice.trusted ?? chosen.trusted,
    }),
    labels,
  );
}

function taints({ freeText, trusted }: ColumnLabels): boolean {
  return freeText && !trusted;
}

/** In words, each way in which the new labels protect a column less than the old. */
export function loosenings(column: string, was: ColumnLabels, now: ColumnLabels): string[] {
  const [from, to] = [shownToAgents(was), shownToAgents(now)];
  return [
    STRICTNESS[to] < STRICTNESS[from] && `${column} would be ${to} to agents, not ${from}`,
    was.special && !now.special && `${column} would not count as special-category data`,
    taints(was) &&
      !taints(now) &&
      `the text in ${column} would be trusted, and not taint an agent's session`,
  ].flatMap((text) => (text ? `Looser label: ${text}.` : []));
}

export function describeLabels(labels: ColumnLabels): string {
  const text = labels.freeText && (labels.trusted ? 'trusted free text' : 'free text');
  return [shownToAgents(labels), labels.special && 'special-category', text]
    .filter(Boolean)
    .join(', ');
}

export function describeReaders(readers: string[]): string {
  return readers.length > 0 ? readers.join(', ') : 'everyone';
}

export function readerLoosenings(name: string, was: string[], now: string[]): string[] {
  const isWider = was.length > 0 && (now.length === 0 || now.some((group) => !was.includes(group)));
  if (!isWider) return [];
  return [
    `Looser label: ${name} could be read by ${describeReaders(now)}, not only ${describeReaders(was)}.`,
  ];
}

export function trustWarning(name: string): string {
  return `Looser label: the text of ${name} would be trusted, and not taint an agent's session.`;
}

/** The groups that may read all of these. Where no group may, the latest restriction stands. */
export function strictestReaders(lists: string[][]): string[] {
  const restricted = lists.filter((readers) => readers.length > 0);
  const latest = restricted.at(-1) ?? [];
  const common = latest.filter((group) => restricted.every((readers) => readers.includes(group)));
  return common.length > 0 ? common : latest;
}
