import type { FieldLabel, Labels, SourceLabel, View, Visibility } from '../../contract/labels.ts';
import { mayRead } from '../../formats/card-readers.ts';

export const NO_LABELS: Labels = { sources: [], fields: [] };

interface LabelIndex {
  sources: Map<number, SourceLabel>;
  fields: Map<number, FieldLabel>;
  restricted: SourceLabel[];
  hiddenFields: number[];
  maskedFields: number[];
}

const indexes = new WeakMap<Labels, LabelIndex>();

export function visibilityOf({ special, visibility }: FieldLabel): Visibility {
  return special ? 'hidden' : visibility;
}

export function indexOf(labels: Labels): LabelIndex {
  let index = indexes.get(labels);
  if (index) return index;
  const fieldsThatAre = (visibility: Visibility) =>
    labels.fields.filter((field) => visibilityOf(field) === visibility).map(({ id }) => id);
  index = {
    sources: new Map(labels.sources.map((source) => [source.id, source])),
    fields: new Map(labels.fields.map((field) => [field.id, field])),
    restricted: labels.sources.filter(({ readers }) => readers.length > 0),
    hiddenFields: fieldsThatAre('hidden'),
    maskedFields: fieldsThatAre('masked'),
  };
  indexes.set(labels, index);
  return index;
}

/** An agent reads as its owner does, less the masked and hidden fields. */
export function viewFor(labels: Labels, groups: readonly string[], agent: boolean): View {
  const { restricted, hiddenFields, maskedFields } = indexOf(labels);
  return {
    agent,
    forbiddenSources: restricted.filter((source) => !mayRead(source, groups)).map(({ id }) => id),
    hiddenFields: agent ? hiddenFields : [],
    maskedFields: agent ? maskedFields : [],
  };
}
