import type {
  PropertyDefinition,
  Rule,
  TypeDefinition,
} from '../../contract/knowledge/definitions.ts';
import type { ColumnType } from '../../contract/knowledge/reading.ts';
import type { Spelling } from '../ontology/convert.ts';
import { type Expression, toCell } from '../ontology/expression.ts';
import {
  currentLoads,
  oldestFirst,
  present,
  propertyName,
  type ObjectType,
  type Property,
} from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import { printFormula } from '../query/formula.ts';
import { labelIndex } from '../store/labels.ts';

/** A rule as the correction that made it. A fix by filter, or a merge's, has no such form. */
function ruleOf(expression: Expression): Rule | undefined {
  // Only a retype from whole numbers to numbers leaves the value as it is.
  if ('property' in expression) {
    return {
      kind: 'retype_property',
      to: expression.type === 'integer' ? 'number' : expression.type,
    };
  }
  if (!('call' in expression)) return undefined;
  const [subject, ...rest] = expression.args;
  const values = rest.map((arg) => ('value' in arg ? arg.value : null));
  switch (expression.call) {
    case 'trim':
      return { kind: 'trim_values' };
    case 'replace':
      return { kind: 'replace_text', find: String(values[0]), replacement: String(values[1]) };
    case 'convert': {
      type Settings = [ColumnType, ColumnType, Spelling['dateOrder'], Spelling['decimalMark']];
      const [, to, dateOrder, decimalMark] = values as Settings;
      const spelling = { ...(dateOrder && { dateOrder }), ...(decimalMark && { decimalMark }) };
      return { kind: 'retype_property', to, ...spelling };
    }
    case 'map': {
      const type = subject && 'property' in subject ? subject.type : 'text';
      const cellAt = (at: number) => toCell(values[at] ?? null, type);
      const mapping = Array.from({ length: values.length / 2 }, (_, pair) => ({
        from: cellAt(2 * pair),
        to: cellAt(2 * pair + 1),
      }));
      return { kind: 'map_values', mapping };
    }
    default:
      return undefined;
  }
}

export function rulesOf({ steps }: Property): Rule[] {
  return Object.values(steps).flatMap((step) => ('rule' in step && ruleOf(step.rule)) || []);
}

/** The header that the latest file to hold it gave it. */
export function columnOf(type: ObjectType, { id }: Property): string | undefined {
  const loads = oldestFirst(type.loads);
  return loads.findLast(({ columns }) => columns[id])?.columns[id]?.header;
}

export function formulaOf(type: ObjectType, { origin }: Property): string | undefined {
  const nameOf = (id: string) => propertyName(type, id);
  return 'formula' in origin ? printFormula(origin.formula, nameOf) : undefined;
}

export function tableOf({ store }: Scope, type: ObjectType): string {
  const [first = present(currentLoads(type)[0])] = Object.values(type.loads);
  const field = Object.values(first.columns)[0]?.field ?? -1;
  return labelIndex(store).fields.get(field)?.table ?? type.name;
}

export function defineType(scope: Scope, type: ObjectType): TypeDefinition {
  const properties = Object.values(type.properties).map((property): PropertyDefinition => {
    const { name, description, hidden } = property;
    const formula = formulaOf(type, property);
    const column = formula === undefined ? (columnOf(type, property) ?? name) : undefined;
    const rules = rulesOf(property);
    return { name, description, hidden, column, formula, ...(rules.length > 0 && { rules }) };
  });
  const { name, description, hidden } = type;
  const key = type.key.map((id) => propertyName(type, id));
  return { name, description, hidden, table: tableOf(scope, type), key, properties };
}

/** Fixes and merges are about single objects, so they are data and not definitions. */
export function countFixes(type: ObjectType): number {
  const steps = Object.values(type.properties).flatMap(({ steps }) => Object.values(steps));
  const fixes = steps.filter((step) => ('fix' in step ? !step.fix.dropped : !ruleOf(step.rule)));
  return fixes.length + Object.keys(type.removals).length;
}
