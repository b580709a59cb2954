import { SallyportError } from '../../contract/errors.ts';
import type { ColumnType } from '../../contract/knowledge/reading.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { counted } from '../../formats/wording.ts';
import {
  call,
  conversion,
  type Expression,
  referencesIn,
  storedValue,
  type Typed,
} from '../ontology/expression.ts';
import { asItStands } from '../ontology/lineage.ts';
import { type ObjectType, type Property, stableId } from '../ontology/model.ts';
import { withoutNoise } from '../ontology/noise.ts';
import { assertNothingToRedact } from '../ontology/redaction.ts';
import { type Scope, unknownName } from '../ontology/scope.ts';
import { filterExpression } from '../query/comparison.ts';
import { type Names, parseFormula } from '../query/formula.ts';
import {
  type Correcting,
  type Correction,
  type Corrections,
  propertyIn,
  summarise,
  typeIn,
} from './correction.ts';
import { settleSpelling } from './spelling.ts';

/** A correction is worked out from an object's own values, so that it outlasts a re-import. */
function ownNames(
  scope: Scope,
  type: ObjectType,
  refer: (property: Property) => Expression,
): Names {
  return {
    find(name) {
      const property = scope.findProperty(type, name);
      if (!property) return undefined;
      scope.assertUnmasked(type, property);
      return { expression: refer(property), type: property.type };
    },
    unknown: (name) =>
      unknownName(
        'property',
        name,
        scope.properties(type),
        ` on ${type.name} (corrections follow no links)`,
      ),
  };
}

function follows({ id, type }: Property): Expression {
  return { property: id, type };
}

function assertText({ name, type }: Property): void {
  if (type === 'text') return;
  throw new SallyportError(
    'invalid_input',
    `This needs text, and ${name} is ${type}. Retype it first.`,
  );
}

interface Rule {
  text: string;
  expression: Expression;
  becomes?: ColumnType;
}

function addRule(
  { scope, id }: Correcting,
  names: { type: string; property: string },
  makeRule: (value: Expression, property: Property, type: ObjectType) => Rule,
): Correction {
  const type = scope.type(names.type);
  const property = scope.openProperty(type, names.property);
  const rules = Object.values(property.steps).filter((step) => 'rule' in step);
  if (rules.length >= KNOWLEDGE_LIMITS.rulesPerProperty) {
    throw new SallyportError(
      'too_large',
      `A property takes ${KNOWLEDGE_LIMITS.rulesPerProperty} such corrections at most. ` +
        'One map_values can hold many values.',
    );
  }
  const { text, expression, becomes } = makeRule(asItStands(property), property, type);
  assertNothingToRedact(scope, type, expression);
  const involved = [property.id, ...referencesIn(expression).map((each) => each.property)];
  return {
    summary: summarise(scope, text, [type, [...new Set(involved)]]),
    change(draft) {
      const changed = propertyIn(draft, type, property.id);
      changed.steps[id] = { rule: expression };
      changed.type = becomes ?? property.type;
    },
  };
}

function derive(
  { scope, id }: Correcting,
  type: ObjectType,
  text: string,
  made: (Typed & { name: string })[],
): Correction {
  const inputs = made.flatMap(({ expression }) =>
    referencesIn(expression).map((each) => each.property),
  );
  for (const { expression } of made) assertNothingToRedact(scope, type, expression);
  if (inputs.length === 0) {
    throw new SallyportError('invalid_input', `A formula must use a property of ${type.name}.`);
  }
  return {
    summary: summarise(scope, text, [type, [...new Set(inputs)]]),
    change(draft) {
      for (const [index, { name, expression: formula, type: valueType }] of made.entries()) {
        const property = {
          id: stableId(id, index),
          name,
          type: valueType,
          origin: { formula },
          steps: {},
        };
        typeIn(draft, type).properties[property.id] = property;
      }
    },
  };
}

export const valueCorrections: Corrections<
  | 'retype_property'
  | 'map_values'
  | 'trim_values'
  | 'replace_text'
  | 'fix_matching'
  | 'derive_property'
  | 'split_property'
  | 'remove_property'
> = {
  retype_property: (change, at) =>
    addRule(at, change, (value, property, type) => {
      // A refusal below would say something of text that an agent may not take apart.
      assertNothingToRedact(at.scope, type, conversion(value, property.type, change.to));
      const spelling = settleSpelling(at.scope.store, type, property, change);
      return {
        text: `Retype ${property.name} on ${change.type} from ${property.type} to ${change.to}`,
        expression: conversion(value, property.type, change.to, spelling),
        becomes: change.to,
      };
    }),

  map_values: (change, at) =>
    addRule(at, change, (value, { name, type }) => {
      const pairs = change.mapping.map(({ from, to }) =>
        [from, to].map((cell) => storedValue(cell, type, name)),
      );
      if (new Set(pairs.map(([from]) => from)).size < pairs.length) {
        throw new SallyportError(
          'invalid_input',
          'A value is mapped twice. List each "from" once.',
        );
      }
      return {
        text: `Map ${counted(pairs.length, 'value')} of ${name} on ${change.type}`,
        expression: call('map', value, ...pairs.flat().map((each) => ({ value: each }))),
      };
    }),

  trim_values: (change, at) =>
    addRule(at, change, (value, property) => {
      assertText(property);
      return {
        text: `Trim spaces in ${property.name} on ${change.type}`,
        expression: call('trim', value),
      };
    }),

  replace_text: (change, at) =>
    addRule(at, change, (value, property) => {
      assertText(property);
      return {
        text: `Replace text in ${property.name} on ${change.type}`,
        expression: call('replace', value, { value: change.find }, { value: change.replacement }),
      };
    }),

  fix_matching: (change, at) =>
    addRule(at, change, (value, { name, type: valueType }, type) => {
      const matches = filterExpression(
        change.where,
        ownNames(at.scope, type, asItStands),
        at.nowMs,
      );
      const which = change.where.length > 0 ? ' that matches a filter' : '';
      return {
        text: `Set ${name} on each object of ${type.name}${which}`,
        expression: call(
          'if',
          matches,
          { value: storedValue(change.value, valueType, name) },
          value,
        ),
      };
    }),

  derive_property({ name, formula, ...change }, at) {
    const type = at.scope.type(change.type);
    const value = withoutNoise(parseFormula(formula, ownNames(at.scope, type, follows)));
    return derive(at, type, `Derive ${name} on ${type.name}`, [{ ...value, name }]);
  },

  split_property({ separator, into, ...change }, at) {
    const type = at.scope.type(change.type);
    const property = at.scope.openProperty(type, change.property);
    assertText(property);
    const parts = into.map((name, index) => {
      const cut = index + 1 < into.length ? 'part' : 'rest';
      const expression = call(cut, follows(property), { value: separator }, { value: index + 1 });
      return { name, expression, type: property.type };
    });
    return derive(
      at,
      type,
      `Split ${property.name} on ${type.name} into ${into.join(', ')}`,
      parts,
    );
  },

  remove_property(change, { scope }) {
    const type = scope.type(change.type);
    const { id, name, origin } = scope.property(type, change.property);
    if ('imported' in origin) {
      throw new SallyportError(
        'invalid_input',
        `${name} was imported, so it stays. Use hide_property.`,
      );
    }
    return {
      summary: summarise(scope, `Remove ${name} from ${type.name}`, [type, [id]]),
      change: (draft) => delete typeIn(draft, type).properties[id],
    };
  },
};
