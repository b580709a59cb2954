import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openTestWorkspace } from '../../support/workspace.ts';

const linesOf = (name) =>
  readFileSync(`../shared/data/retrieval/${name}`, 'utf8').trim().split('\n');
const gain = (rank) => 1 / Math.log2(rank + 2);

/** A second hit in one document takes up a place and gains nothing. */
function ndcg(ranked, relevant) {
  const gains = ranked.map((id, rank) =>
    relevant.includes(id) && ranked.indexOf(id) === rank ? gain(rank) : 0,
  );
  const ideal = relevant.slice(0, 10).map((_id, rank) => gain(rank));
  return gains.reduce((a, b) => a + b, 0) / ideal.reduce((a, b) => a + b, 0);
}

test.each([
  ['txt', ''],
  ['md', '# '],
])('nDCG@10 on SciFact, as .%s files, is at least 0.68', async (extension, titleMark) => {
  const workspace = await openTestWorkspace();
  onTestFinished(() => workspace.close());
  const kb = 'SciFact';
  const [first] = linesOf('corpus.jsonl').map((line) => {
    const { _id, title, text } = JSON.parse(line);
    return workspace.file(`corpus/${_id}.${extension}`, `${titleMark}${title}\n\n${text}`);
  });
  await workspace.run('kb.create', { name: kb });
  await workspace.run('source.import', { kb, path: path.dirname(first) });

  const judgements = linesOf('qrels.tsv').map((line) => line.split('\t'));
  const queries = linesOf('queries.jsonl').map((line) => JSON.parse(line));
  let total = 0;
  for (const { _id, text } of queries) {
    const { hits } = await workspace.run('document.search', { kb, query: text, limit: 10 });
    const relevant = judgements.filter(([query]) => query === _id).map(([, id]) => id);
    total += ndcg(
      hits.map(({ source }) => path.parse(source).name),
      relevant,
    );
  }
  expect(total / queries.length).toBeGreaterThanOrEqual(0.68);
});
