import { createHash } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { END, search } from '../../models/engine/search.ts';
import { literal } from '../../models/engine/syntax.ts';
import { sentences } from './sentences.ts';

const tokenize = (text) => [...text].map((character) => character.codePointAt(0));

function scorerOf(logLikelihood) {
  const scorer = {
    batches: 0,
    tokenize,
    async score(tokens, from) {
      scorer.batches++;
      const length = tokens.length - from + 1;
      return Array.from(
        { length },
        (_, at) => (next) => logLikelihood(tokens.slice(0, from + at), next),
      );
    },
  };
  return scorer;
}

function slots([first, ...rest], said = []) {
  if (!first) return [{ end: said }];
  return first.map(([text, cost]) => ({ text, cost, next: () => slots(rest, [...said, text]) }));
}

test('finds the sentence that trying every one finds', async () => {
  const piece = fc.tuple(fc.stringMatching(/^[abc]{1,3}$/), fc.integer({ min: 0, max: 2 }));
  const language = fc.array(fc.array(piece, { minLength: 1, maxLength: 4 }), {
    minLength: 1,
    maxLength: 3,
  });
  const property = fc.asyncProperty(language, fc.nat(), async (pieces, salt) => {
    const chance = (before, next) =>
      -createHash('md5').update(`${salt}${before}:${next}`).digest()[0] / 50;
    const scores = sentences(slots(pieces)).map(({ text, cost }) => {
      const tokens = [...tokenize(text), END];
      return tokens.reduce((sum, token, at) => sum + chance(tokens.slice(0, at), token), -cost);
    });
    const [best] = await search(slots(pieces), scorerOf(chance), {
      maxBatches: Infinity,
      margin: 0,
    });
    expect(best.score).toBeCloseTo(Math.max(...scores));
  });
  await fc.assert(property, { seed: 5, numRuns: 200 });
});

test('reads forced text in one batch, and a sure model pays for one pass', async () => {
  const syntax = literal('a long forced opening ', () =>
    slots([
      [
        ['yes', 0],
        ['no', 0],
      ],
    ]),
  );
  const scorer = scorerOf((_, next) => (next === 'y'.codePointAt(0) ? -20 : 0));
  const [best] = await search(syntax, scorer, { maxBatches: 40, margin: 3 });
  expect(best.value).toEqual(['no']);
  expect(scorer.batches).toBe(2);
});

test('leaves a dive that has gone wrong while it still has batches', async () => {
  const tail = Array.from({ length: 8 }, () => [
    ['x', 10],
    ['y', 10],
  ]);
  const syntax = [
    ...literal('a', () => slots(tail)),
    ...literal(
      'b',
      () =>
        slots([
          [
            ['c', 0],
            ['d', 1],
          ],
        ]),
      1,
    ),
  ];
  const [best] = await search(
    syntax,
    scorerOf(() => 0),
    { maxBatches: 5, margin: 0 },
  );
  expect(best.text).toBe('bc');
});

test('backs out of a dead end, whatever its budget', async () => {
  const syntax = [...literal('a', () => []), ...literal('b', () => [{ end: 'b' }])];
  const scorer = scorerOf((_, next) => (next === 'a'.codePointAt(0) ? 0 : -9));
  expect(await search(syntax, scorer, { maxBatches: 1, margin: 0 })).toMatchObject([
    { value: 'b' },
  ]);
});
