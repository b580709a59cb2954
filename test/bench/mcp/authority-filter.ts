// Both checks that a retriever's items meet: that of its references, and then the release step's.
// A quarter of the items each are readable, forbidden, unlabelled and of a source that is not there.
import assert from 'node:assert/strict';
import { checkReferences } from '../../../gateway/connectors/retrievers/references.ts';
import { screenList } from '../../../gateway/kernel/release/screen-list.ts';
import { viewFor } from '../../../gateway/kernel/release/view.ts';
import type { BenchRow } from '../run.ts';
import { under } from '../under.ts';

const ITEMS = 10_000;
const SOURCES = 2000;
const PASSAGES = 50;
const ROUNDS = 31;
const GROUPS = ['support', 'harbour', 'night shift'];
const TEXT = 'The ferry leaves the north quay at dawn, and takes on water at the island. '.repeat(
  12,
);

/** Every source is restricted, and the even ones are for a group of the caller's. */
function newLabels() {
  const sources = Array.from({ length: SOURCES }, (_, id) => {
    const readers = ['finance', 'legal', id % 2 === 0 ? 'night shift' : 'board'];
    return { id, name: `${id}.md`, kind: 'document', readers, trusted: false };
  });
  return { sources, fields: [] };
}

function medianMs(filter) {
  const times = Array.from({ length: ROUNDS }, () => {
    // New each round, so that building their index is timed too.
    const labels = newLabels();
    const startMs = performance.now();
    const refused = filter(labels);
    const tookMs = performance.now() - startMs;
    assert.equal(refused, ITEMS * 0.75);
    return tookMs;
  });
  return times.toSorted((a, b) => a - b)[ROUNDS >> 1];
}

export function authorityFilter(): BenchRow[] {
  const items = Array.from({ length: ITEMS }, (_, at) => {
    const even = ((at * 7919) % (SOURCES / 2)) * 2;
    const source = [even, even + 1, undefined, SOURCES + at][at % 4];
    return { source, passage: 1 + (at % PASSAGES), text: TEXT };
  });

  function ofReferences(labels) {
    const forbidden = new Set(viewFor(labels, GROUPS, true).forbiddenSources);
    const documents = labels.sources
      .filter(({ id }) => !forbidden.has(id))
      .map(({ id }) => ({ source: id, first: 1, last: PASSAGES }));
    return checkReferences(items, documents).refused;
  }
  const ofRelease = (labels) =>
    screenList(items, { kind: 'passages', items }, { labels, groups: GROUPS }).withheld;

  return [
    under("authority filter, 10,000 of a retriever's references", medianMs(ofReferences), 5, 'ms'),
    under('authority filter, 10,000 items at release', medianMs(ofRelease), 5, 'ms'),
  ];
}
