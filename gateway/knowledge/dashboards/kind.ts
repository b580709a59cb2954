import { SallyportError } from '../../contract/errors.ts';
import type { Tile } from '../../contract/knowledge/dashboards.ts';
import { describeQuery, isGrouped, TILE_WORDS } from '../../formats/query-wording.ts';
import type { Kind } from '../definitions/kind.ts';
import { isNumeric } from '../ontology/convert.ts';
import type { OutputColumn } from '../query/plan.ts';
import { planQuery } from '../query/run-query.ts';

/** What the tile needs, if its query's columns do not suit it. */
function unmetNeed({ kind, query }: Tile, columns: OutputColumn[]): string | undefined {
  if (kind === 'table') return undefined;
  const [, ...series] = columns;
  if (kind === 'number') {
    return isGrouped(query) && series.length === 0 ? undefined : 'one aggregate and no groups';
  }
  const isPlottable = series.every(({ type, form }) => isNumeric(type) && form !== 'masked');
  if (series.length > 0 && isPlottable) return undefined;
  return 'one column of labels and then numbers: group by one property, and add an aggregate';
}

export const dashboardKind: Kind<Tile> = {
  noun: 'dashboard',
  live: { state: 'published', on: 'Publish', off: 'Unpublish' },
  respell: (speller, tile) => ({ ...tile, query: speller.shownQuery(tile.query) }),
  check(scope, tile, nowMs) {
    const need = unmetNeed(tile, planQuery(scope, tile.query, nowMs).columns);
    if (need) throw new SallyportError('invalid_input', `The tile "${tile.title}" needs ${need}.`);
  },
  describe: (tiles, show) => ({
    ...(tiles.length > 1 && { Tiles: tiles.map(({ title }) => title).join(', ') }),
    ...Object.fromEntries(
      tiles.map(({ title, kind, query }) => [
        `Tile "${title}"`,
        `${TILE_WORDS[kind]} of ${describeQuery(query, show)}`,
      ]),
    ),
  }),
};
