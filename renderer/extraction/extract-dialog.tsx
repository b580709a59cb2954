import { useState } from 'react';
import { SallyportError } from '../../gateway/contract/errors.ts';
import type { WantedProperty } from '../../gateway/contract/knowledge/extraction.ts';
import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { Source } from '../../gateway/contract/knowledge/sources.ts';
import { FormDialog } from '../components/dialog.tsx';
import { Checkbox, CheckboxGroup, TextField } from '../components/fields.tsx';
import { useShowMore } from '../components/use-show-more.tsx';
import { resultOf } from '../gateway/call.ts';
import { proposeAction } from '../gateway/propose.ts';
import type { Place } from '../knowledge/place.ts';
import { ItemList } from '../query-builder/item-list.tsx';
import { formatCount } from '../text/format.ts';
import { showExtracted } from './show-extracted.ts';

export function wantedOf({ properties, extracted }: TypeShape): WantedProperty[] {
  const citation = [extracted?.document, extracted?.passage];
  return properties
    .filter(({ name, formula }) => formula === undefined && !citation.includes(name))
    .map(({ name, description }) => ({ name, description }));
}

interface Props {
  place: Place;
  documents: Source[];
  /** The type to fill again. */
  again?: TypeShape;
  onClose: () => void;
}

export function ExtractDialog({ place, documents, again, onClose }: Props) {
  const [type, setType] = useState(again?.name ?? '');
  const [branch, setBranch] = useState(place.branch ?? 'extraction');
  const [wanted, setWanted] = useState(again ? wantedOf(again) : [{ name: '' }]);
  const earlier = documents.filter(({ id }) => again?.extracted?.sources.includes(id));
  const [isAll, setIsAll] = useState(!again || earlier.length === documents.length);
  const [chosen, setChosen] = useState(earlier.map(({ id }) => String(id)));
  const { shown, more } = useShowMore(documents, 'document');

  async function start() {
    if (wanted.length === 0) throw new SallyportError('invalid_input', 'Add at least one column.');
    if (!isAll && chosen.length === 0)
      throw new SallyportError('invalid_input', 'Tick at least one document.');
    const properties = wanted.map(({ name, description }) => ({
      name: name.trim(),
      description: description?.trim() || undefined,
    }));
    const sources = isAll ? undefined : chosen.map(Number);
    const input = { kb: place.kb, type: type.trim(), branch: branch.trim(), properties, sources };
    const { action, wasShown } = await proposeAction('extraction.start', input);
    // A failure is thrown, which keeps the form as it was typed.
    if (wasShown && action.status !== 'executed' && action.status !== 'failed') return;
    await showExtracted(resultOf<'extraction.start'>(action));
  }

  return (
    <FormDialog
      wide
      title={again ? `Extract ${again.name} again` : 'Extract a table from documents'}
      submitLabel="See the estimate…"
      onSubmit={start}
      onClose={onClose}
    >
      <div className="columns">
        <TextField
          label="Table"
          description={
            again
              ? 'On the branch, all its rows are replaced.'
              : 'It gets a row for each passage with a value.'
          }
          isRequired
          isReadOnly={again !== undefined}
          autoFocus={!again}
          value={type}
          onChange={setType}
        />
        <TextField
          label="Branch"
          description="Nothing is live until you promote it."
          isRequired
          value={branch}
          onChange={setBranch}
        />
      </div>
      <div className="typed-rows">
        <ItemList<WantedProperty>
          noun="a column"
          items={wanted}
          blanks={{ blank: { name: '' } }}
          onChange={setWanted}
        >
          {(property, set) => (
            <>
              <TextField
                label="Column"
                isRequired
                value={property.name}
                onChange={(name) => set({ ...property, name })}
              />
              <TextField
                label="What to look for"
                placeholder="Optional"
                value={property.description ?? ''}
                onChange={(description) => set({ ...property, description })}
              />
            </>
          )}
        </ItemList>
      </div>
      <Checkbox
        label={`Read every document (${documents.length})`}
        isSelected={isAll}
        onChange={setIsAll}
      />
      {!isAll && (
        <CheckboxGroup
          label="Documents to read"
          options={shown.map(({ id, name, passages = 0 }) => ({
            id: String(id),
            label: `${name} · ${formatCount(passages, 'passage')}`,
          }))}
          value={chosen}
          onChange={setChosen}
        />
      )}
      {!isAll && more}
    </FormDialog>
  );
}
