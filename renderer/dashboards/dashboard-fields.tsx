import type { Tile } from '../../gateway/contract/knowledge/dashboards.ts';
import type { Query } from '../../gateway/contract/knowledge/query.ts';
import { SAVED_LIMITS } from '../../gateway/contract/limits.ts';
import { TILE_WORDS } from '../../gateway/formats/query-wording.ts';
import { Checkbox, Select, TextField } from '../components/fields.tsx';
import type { Heading } from '../definitions/use-workbench.ts';
import { ItemList } from '../query-builder/item-list.tsx';
import { optionsOf } from '../query-builder/options-of.ts';
import { QueryBuilder } from '../query-builder/query-builder.tsx';
import { QueryPreview } from '../query-builder/query-preview.tsx';
import { TileAnswer } from './tile-answer.tsx';

type TileDraft = Omit<Tile, 'query'> & { query?: Query };
export type DashboardDraft = Heading & { tiles: TileDraft[]; published: boolean };

export const BLANK_TILE: TileDraft = { title: '', kind: 'table' };

const NEEDS: Record<Tile['kind'], string | undefined> = {
  table: undefined,
  number: 'Add one total, and no group.',
  bar: 'Group by one property, and add a total.',
  line: 'Group by one property, such as a date by month, and add a total.',
};

function TileFields({
  kb,
  tile,
  onChange,
}: {
  kb: string;
  tile: TileDraft;
  onChange: (tile: TileDraft) => void;
}) {
  const { title, kind, query } = tile;
  return (
    <div className="panel stack">
      <div className="columns">
        <TextField
          isRequired
          label="Title"
          value={title}
          onChange={(title) => onChange({ ...tile, title })}
        />
        <Select
          label="Shown as"
          description={NEEDS[kind]}
          options={optionsOf(TILE_WORDS)}
          value={kind}
          onChange={(kind) => onChange({ ...tile, kind })}
        />
      </div>
      <QueryBuilder
        place={{ kb }}
        value={query}
        onChange={(query) => onChange({ ...tile, query })}
      />
      <QueryPreview
        place={{ kb }}
        query={query}
        rows={query?.groupBy ? SAVED_LIMITS.chartPoints : 5}
      >
        {(answer) => <TileAnswer {...{ title, kind, answer }} />}
      </QueryPreview>
    </div>
  );
}

interface Props {
  kb: string;
  draft: DashboardDraft;
  /** It is published now, so any edit needs approval. */
  isLive: boolean;
  onChange: (change: Partial<DashboardDraft>) => void;
}

export function DashboardFields({ kb, draft, isLive, onChange }: Props) {
  return (
    <>
      <ItemList
        ordered
        noun="tile"
        items={draft.tiles}
        blanks={{ tile: BLANK_TILE }}
        onChange={(tiles) => onChange({ tiles })}
      >
        {(tile, onChange) => <TileFields {...{ kb, tile, onChange }} />}
      </ItemList>
      {!isLive && (
        <Checkbox
          label="Publish it now"
          description="This needs approval, and so does each later edit."
          isSelected={draft.published}
          onChange={(published) => onChange({ published })}
        />
      )}
    </>
  );
}
