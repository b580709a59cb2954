import type { Change } from '../../gateway/contract/knowledge/changes.ts';
import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import { columnType } from '../../gateway/contract/knowledge/reading.ts';
import { literal, type Syntax } from '../engine/syntax.ts';
import type { Write } from './cues.ts';
import { filter, valueOf } from './filter-syntax.ts';
import { isIdentifier } from './mentions.ts';
import {
  copied,
  copiedName,
  copiedValue,
  costing,
  heldBy,
  named,
  propertyOfType,
  type Property,
  type Vocabulary,
} from './vocabulary.ts';

type Done<Value> = (change: Change) => Syntax<Value>;

/** A link runs from the many to the one, so seldom to the larger table. */
const UPHILL_COST = 2;
const NOT_A_REFERENCE_COST = 3;
const NOT_HELD_COST = 3;

function newName<Value>(
  words: Vocabulary,
  taken: { name: string }[],
  next: (name: string) => Syntax<Value>,
) {
  const names = taken.map(({ name }) => name);
  return literal(' to', () => copiedName(words, names, next));
}

function renaming<Value>(words: Vocabulary, done: Done<Value>): Syntax<Value> {
  return [
    ...propertyOfType(words, (type, property) =>
      newName(words, [type, ...type.properties], (to) =>
        done({ kind: 'rename_property', type: type.name, property: property.name, to }),
      ),
    ),
    ...literal(' table', () =>
      named(words, words.types, (type) =>
        newName(words, words.types, (to) => done({ kind: 'rename_type', type: type.name, to })),
      ),
    ),
  ];
}

/** The other end is the property of the same name, or else the key, or else a leading identifier. */
function linking<Value>(words: Vocabulary, done: Done<Value>): Syntax<Value> {
  const target = (from: TypeShape, { name }: Property, to: TypeShape) => {
    const namesake = to !== from && to.properties.some((property) => property.name === name);
    const leading = to.properties.slice(0, 1).map((property) => property.name);
    const key = to.key.length > 0 ? to.key : leading.filter(isIdentifier);
    const properties = namesake ? [name] : key;
    if (properties.length !== 1 || (to === from && properties[0] === name)) return [];
    const link = done({
      kind: 'add_link',
      from: { type: from.name, properties: [name] },
      to: { type: to.name, properties },
    });
    return costing(key.includes(name) ? 0 : NOT_A_REFERENCE_COST, link);
  };
  return named(words, words.types, (from) =>
    literal(' to', () =>
      named(words, words.types, (to) =>
        literal(
          ' by',
          () => named(words, from.properties, (property) => target(from, property, to)),
          (to.objects ?? 0) > (from.objects ?? 0) ? UPHILL_COST : 0,
        ),
      ),
    ),
  );
}

function replacing<Value>(words: Vocabulary, done: Done<Value>): Syntax<Value> {
  const within =
    (span: string, to: string) =>
    (type: TypeShape, { name }: Property) => {
      const held = heldBy(words, type.name, name).find((one) => one.span === span);
      const mapping = [{ from: held?.value ?? span, to }];
      const change = done({ kind: 'map_values', type: type.name, property: name, mapping });
      return costing(held || words.values.length === 0 ? 0 : NOT_HELD_COST, change);
    };
  const typed = words.values.map((one) => ({ ...one, value: one.span }));
  return copiedValue(words, typed, (from) =>
    literal(' with', () =>
      copied(
        words.spans.filter((span) => span !== from),
        (to) =>
          literal(' in', () =>
            propertyOfType(words, within(from, to), ({ type }) => type === 'text'),
          ),
      ),
    ),
  );
}

/** It needs a filter: one value for a whole column is more often a misreading than a wish. */
function setting<Value>(words: Vocabulary, done: Done<Value>): Syntax<Value> {
  // The new value is as it was typed, wherever else the data holds it.
  const asTyped = { ...words, values: [] };
  return propertyOfType(words, (type, property) =>
    literal(' to', () =>
      valueOf(asTyped, type, property, (value) =>
        filter(words, type, ({ where }) =>
          where && where.every((one) => one.value !== value)
            ? done({ kind: 'fix_matching', type: type.name, where, property: property.name, value })
            : [],
        ),
      ),
    ),
  );
}

export function changeSyntax<Value>(words: Vocabulary, done: Done<Value>): Syntax<Value> {
  const onProperty = (
    next: (subject: { type: string; property: string }, property: Property) => Syntax<Value>,
  ) =>
    propertyOfType(words, (type, property) =>
      next({ type: type.name, property: property.name }, property),
    );
  const verb = (word: string, write: Write, next: () => Syntax<Value>) =>
    literal(word, next, words.cues.write(write));
  return [
    ...verb('rename', 'rename', () => renaming(words, done)),
    ...verb('hide', 'hide', () => [
      ...onProperty((subject) => done({ kind: 'hide_property', ...subject })),
      ...literal(' table', () =>
        named(words, words.types, ({ name }) => done({ kind: 'hide_type', type: name })),
      ),
    ]),
    ...verb('trim', 'trim', () =>
      onProperty((subject) => done({ kind: 'trim_values', ...subject })),
    ),
    ...verb('convert', 'convert', () =>
      onProperty((subject, { type }) => {
        const others = columnType.options.filter((other) => other !== type);
        const into = (to: Property['type']) =>
          literal(
            ` ${to}`,
            () => done({ kind: 'retype_property', ...subject, to }),
            words.cues.columnType(to),
          );
        return literal(' to', () => others.flatMap(into));
      }),
    ),
    ...verb('make', 'key', () =>
      onProperty(({ type, property }) =>
        literal(' the key', () => done({ kind: 'set_key', type, properties: [property] })),
      ),
    ),
    ...verb('link', 'link', () => linking(words, done)),
    ...verb('replace', 'replace', () => replacing(words, done)),
    ...verb('set', 'set', () => setting(words, done)),
  ];
}
