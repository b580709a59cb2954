import type { CardTable, ImportInput } from '../../contract/knowledge/sources.ts';
import { toCell } from '../ontology/expression.ts';
import { present } from '../ontology/model.ts';
import type { ProposedLabel } from '../reading/content.ts';
import { type Field, labelIndex } from '../store/labels.ts';
import { loosenings, strictestLabels, withChoices } from './choose-labels.ts';
import type { TableImport } from './import-table.ts';
import { matchColumns } from './target.ts';

export interface LabelledColumn {
  card: CardTable['columns'][number];
  warnings: string[];
  startedMasked: boolean;
}

export function isChoiceFor(
  choice: NonNullable<ImportInput['columns']>[number],
  { file, table, column }: { file: string; table: string; column: string },
): boolean {
  return (
    choice.column === column && (choice.file ?? file) === file && (choice.table ?? table) === table
  );
}

/** What a person has unmasked or trusted stays so in its own type. Otherwise labels only get stricter. */
function inherit(proposed: ProposedLabel, earlier: Field[], isSameType: boolean) {
  const all = (test: (field: Field) => unknown) =>
    isSameType && earlier.length > 0 && earlier.every(test);
  const isUnmasked = all(({ unmasked }) => unmasked);
  const own = { ...proposed, trusted: all(({ trusted }) => trusted) };
  if (isUnmasked && own.visibility === 'masked') own.visibility = 'visible';
  const startedMasked = isUnmasked || proposed.visibility === 'masked';
  return { labels: strictestLabels([own, ...earlier]), startedMasked };
}

export function labelColumns(job: TableImport): LabelledColumn[] {
  const { start: scope, input, table, like, mode } = job;
  const [{ file }, choices] = [job.file, input.columns ?? []];
  const { fields } = labelIndex(scope.store);
  const matched = like ? matchColumns(like, table.columns) : [];
  return table.columns.map(({ name, type, profile, label }, index) => {
    const property = matched[index];
    const earlier = like && property ? scope.importedFields(like, property.id) : [];
    const inherited = inherit(
      label,
      earlier.map((id) => present(fields.get(id))),
      mode !== undefined,
    );
    const chosen = choices.filter((choice) =>
      isChoiceFor(choice, { file, table: table.name, column: name }),
    );
    const labels = withChoices(inherited.labels, chosen);
    const warnings = loosenings(`${table.name}.${name}`, inherited.labels, labels);
    const card = {
      name,
      type,
      ...labels,
      empty: profile.nulls,
      examples: present(table.examples[index]).map((value) => toCell(value, type)),
      ...(label.reason && { reason: label.reason }),
      loosened: warnings.length > 0,
    };
    return { card, warnings, startedMasked: inherited.startedMasked };
  });
}
