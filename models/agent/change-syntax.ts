import type { Change } from '../../gateway/contract/knowledge/changes.ts';
import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import { columnType } from '../../gateway/contract/knowledge/reading.ts';
import { literal, oneOf, type Syntax } from '../engine/syntax.ts';
import type { Write } from './cues.ts';
import { copied, named, propertyOfType, type Property, type Vocabulary } from './vocabulary.ts';

type Done<Value> = (change: Change) => Syntax<Value>;

/** A link runs from the many to the one, so seldom to the larger table. */
const UPHILL_COST = 2;

function newName<Value>(
  words: Vocabulary,
  taken: { name: string }[],
  next: (name: string) => Syntax<Value>,
) {
  const free = words.spans.filter((span) => !taken.some(({ name }) => name === span));
  return literal(' to', () => copied(free, next));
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

/** The other end is the property of the same name, or else the key. */
function linking<Value>(words: Vocabulary, done: Done<Value>): Syntax<Value> {
  const target = (from: TypeShape, { name }: Property, to: TypeShape) => {
    const namesake = to !== from && to.properties.some((property) => property.name === name);
    const properties = namesake ? [name] : to.key;
    if (properties.length !== 1 || (to === from && properties[0] === name)) return [];
    return done({
      kind: 'add_link',
      from: { type: from.name, properties: [name] },
      to: { type: to.name, properties },
    });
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
  return copied(words.spans, (from) =>
    literal(' with', () =>
      copied(
        words.spans.filter((span) => span !== from),
        (to) =>
          literal(' in', () =>
            propertyOfType(
              words,
              (type, property) =>
                done({
                  kind: 'map_values',
                  type: type.name,
                  property: property.name,
                  mapping: [{ from, to }],
                }),
              ({ type }) => type === 'text',
            ),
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
    ...verb('hide', 'hide', () =>
      onProperty((subject) => done({ kind: 'hide_property', ...subject })),
    ),
    ...verb('trim', 'trim', () =>
      onProperty((subject) => done({ kind: 'trim_values', ...subject })),
    ),
    ...verb('convert', 'convert', () =>
      onProperty((subject, { type }) => {
        const others = columnType.options
          .filter((other) => other !== type)
          .map((other) => [other, other] as const);
        return literal(' to', () =>
          oneOf(others, (to) => done({ kind: 'retype_property', ...subject, to })),
        );
      }),
    ),
    ...verb('make', 'key', () =>
      onProperty(({ type, property }) =>
        literal(' the key', () => done({ kind: 'set_key', type, properties: [property] })),
      ),
    ),
    ...verb('link', 'link', () => linking(words, done)),
    ...verb('replace', 'replace', () => replacing(words, done)),
  ];
}
