import type { DiffEntry } from '../../contract/action.ts';
import { scopeOn } from '../branches/branch.ts';
import type { Input, Read, Write } from '../handler.ts';
import { present } from '../ontology/model.ts';
import { unknownName } from '../ontology/scope.ts';
import { type Field, labelIndex, nextLabelRevision } from '../store/labels.ts';
import type { Store } from '../store/store.ts';
import { addVersion } from '../store/versions.ts';
import {
  describeLabels,
  describeReaders,
  loosenings,
  readerLoosenings,
  strictestLabels,
  trustWarning,
  withChoices,
} from './choose-labels.ts';
import { findSource } from './source.ts';

function fieldsOf(store: Store, source: number): Field[] {
  return [...labelIndex(store).fields.values()].filter((field) => field.source === source);
}

/** The strictest label of a property wins, so a column is relabelled in every file that fills it. */
function relabelColumns(
  store: Store,
  source: number,
  choices: NonNullable<Input<'source.relabel'>['columns']>,
) {
  const own = fieldsOf(store, source);
  const all = [...labelIndex(store).fields.values()];
  const names = (choice: (typeof choices)[number], field: Field) =>
    choice.column === field.name && (choice.table ?? field.table) === field.table;
  const stray = choices.find((choice) => !own.some((field) => names(choice, field)));
  if (stray) throw unknownName('column', stray.column, own, ' in this source');
  return own.flatMap((field) => {
    const chosen = choices.filter((choice) => names(choice, field));
    if (chosen.length === 0) return [];
    const kin = all.filter(({ property }) => property === field.property);
    const was = strictestLabels(kin);
    return { name: `${field.table}.${field.name}`, kin, was, now: withChoices(was, chosen) };
  });
}

export const relabelSource: Write<'source.relabel'> = {
  run(input, context) {
    const { store } = context;
    const scope = scopeOn(context);
    const { id, name } = findSource(scope, input.source);
    const was = present(labelIndex(store).sources.get(id));
    const { readers = was.readers, trusted = was.trusted } = input;
    const columns = relabelColumns(store, id, input.columns ?? []);

    const revision = nextLabelRevision(store);
    store.run(
      'UPDATE source SET readers = ?, trusted = ?, label_revision = ? WHERE id = ?',
      ...[JSON.stringify(readers), Number(trusted), revision, id],
    );
    for (const { kin, now } of columns) {
      store.run(
        'UPDATE field SET visibility = ?, special = ?, free_text = ?, trusted = ? WHERE property = ?',
        ...[
          now.visibility,
          ...[now.special, now.freeText, now.trusted].map(Number),
          kin[0]?.property,
        ],
      );
    }
    const description = `Change the labels of ${name}`;
    addVersion(context, scope.ontology, [
      { summary: { text: description, sources: [id], fields: [] }, patches: [] },
    ]);

    const trust = (isTrusted: boolean) => (isTrusted ? 'trusted' : 'untrusted');
    const diff: DiffEntry[] = [
      {
        subject: `Readers of ${name}`,
        before: describeReaders(was.readers),
        after: describeReaders(readers),
      },
      { subject: `Text of ${name}`, before: trust(was.trusted), after: trust(trusted) },
      ...columns.map((each) => ({
        subject: `${each.name}, for agents`,
        before: describeLabels(each.was),
        after: describeLabels(each.now),
      })),
    ].filter(({ before, after }) => before !== after);
    const warnings = [
      ...readerLoosenings(name, was.readers, readers),
      ...(trusted && !was.trusted ? [trustWarning(name)] : []),
      ...columns.flatMap((each) => loosenings(each.name, each.was, each.now)),
    ];
    const sources = [id, ...columns.flatMap(({ kin }) => kin.map(({ source }) => source))];
    return {
      result: {},
      basis: () => [diff, sources],
      card: () => ({ description: `${description}.`, diff, warnings, sources }),
    };
  },
};

export const readLabels: Read<'source.labels'> = (input, context) => {
  const { store } = context;
  const { id } = findSource(scopeOn(context), input.source);
  const { readers, trusted } = present(labelIndex(store).sources.get(id));
  const columns = fieldsOf(store, id).map(
    ({ name, table, visibility, special, freeText, trusted }) => ({
      column: name,
      table,
      visibility,
      special,
      freeText,
      trusted,
    }),
  );
  return { result: { readers, trusted, columns } };
};
