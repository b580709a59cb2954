import { useState } from 'react';
import { Form } from 'react-aria-components';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import { Button } from '../components/button.tsx';
import { Dialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { TextField } from '../components/fields.tsx';
import { Loaded } from '../components/states.tsx';
import { type Column, Table } from '../components/table.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import type { Filter } from './filter-dialog.tsx';
import { type Place, showTable } from './place.ts';

type Match = ResultOf<'ontology.resolve'>['matches'][number];

const MOST_MATCHES = 20;

/** A match may span columns, as a first and a last name do. It then starts with the first. */
function filtersFor({ property, value }: Match, table: TypeShape | undefined): Filter[] {
  const names = table?.properties.map(({ name }) => name) ?? [];
  if (names.includes(property)) return [{ property, op: 'eq', value }];
  const first = names.find((name) => property.startsWith(`${name}, `));
  const [word] = String(value).split(' ');
  return first && word ? [{ property: first, op: 'starts_with', value: word }] : [];
}

interface Props {
  place: Place;
  tables: TypeShape[];
  onClose: () => void;
}

export function FindDialog({ place, tables, onClose }: Props) {
  const [typed, setTyped] = useState('');
  const [text, setText] = useState('');
  const input = text ? { ...place, text, limit: MOST_MATCHES } : undefined;
  const found = useOperation('ontology.resolve', input);

  function open(match: Match) {
    const table = tables.find(({ name }) => name === match.type);
    showTable(match.type, filtersFor(match, table));
    onClose();
  }

  const columns: Column<Match>[] = [
    {
      header: 'Match',
      cell: (match) => (
        <Button variant="link" onPress={() => open(match)}>
          <Exact>{String(match.value)}</Exact>
        </Button>
      ),
    },
    { header: 'Table', cell: ({ type }) => <Exact>{type}</Exact> },
    { header: 'Column', cell: ({ property }) => <Exact>{property}</Exact> },
    { header: 'Key', cell: ({ key }) => <Exact>{key ?? 'None set'}</Exact> },
  ];
  return (
    <Dialog title="Find a row in any table" wide onClose={onClose}>
      <Form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          setText(typed.trim());
        }}
      >
        <TextField label="Name or key" autoFocus value={typed} onChange={setTyped} />
        {text && (
          <Loaded query={found}>
            {({ matches }) =>
              matches.length > 0 ? (
                <Table label="Matches" columns={columns} rows={matches} />
              ) : (
                <p className="muted">
                  No name or key matches. To look in long text, filter its column.
                </p>
              )
            }
          </Loaded>
        )}
        <div className="row row-end">
          <Button onPress={onClose}>Close</Button>
          <Button type="submit" variant="primary">
            Find
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
