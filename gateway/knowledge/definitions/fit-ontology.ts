import { isDeepStrictEqual } from 'node:util';
import type { Change } from '../../contract/knowledge/changes.ts';
import type {
  DefinitionsFile,
  PropertyDefinition,
  TypeDefinition,
} from '../../contract/knowledge/definitions.ts';
import { plainName } from '../../contract/names.ts';
import { type ObjectType, present, type Property } from '../ontology/model.ts';
import { linkShapes } from '../ontology/reads.ts';
import type { Scope } from '../ontology/scope.ts';
import { columnOf, formulaOf, rulesOf, tableOf } from './ontology-definition.ts';

/** Works out changes one at a time, each against what those before it have made. */
interface Fitting {
  scope(): Scope;
  /** Makes the change, or records why it was skipped. */
  make(change: Change, subject: string): boolean;
  skip(subject: string, cause: string): void;
}

function hasColumns(type: ObjectType, { properties }: TypeDefinition): boolean {
  const own = new Set(Object.values(type.properties).map((each) => columnOf(type, each)));
  return properties.every(({ column }) => column === undefined || own.has(column));
}

/** By the table that it came from, or its name, or as the only type that has all its columns. */
function matchType(scope: Scope, wanted: TypeDefinition, free: ObjectType[]) {
  const tests = [
    (type: ObjectType) => tableOf(scope, type) === wanted.table,
    (type: ObjectType) => type.name === wanted.name,
  ];
  return tests.map((test) => free.filter(test)).find((found) => found.length === 1)?.[0];
}

function matchTypes(scope: Scope, wanted: TypeDefinition[]): Map<TypeDefinition, ObjectType> {
  const pairs = new Map<TypeDefinition, ObjectType>();
  const free = () => scope.types().filter((type) => ![...pairs.values()].includes(type));
  for (const each of wanted) {
    const found = matchType(scope, each, free());
    if (found) pairs.set(each, found);
  }
  for (const each of wanted.filter((each) => !pairs.has(each))) {
    const [only, second] = free().filter((type) => hasColumns(type, each));
    if (only && !second) pairs.set(each, only);
  }
  return pairs;
}

/** A header may be any text, but a name that is given must be plain. */
function isNameable(fitting: Fitting, name: string, subject: string): boolean {
  if (plainName.safeParse(name).success) return true;
  fitting.skip(subject, 'Its name is too long, or holds invisible characters.');
  return false;
}

function fitProperties(fitting: Fitting, typeId: string, wanted: TypeDefinition): void {
  const current = () => present(fitting.scope().ontology.types[typeId]);
  const type = current().name;
  const find = ({ column, name }: PropertyDefinition): Property | undefined =>
    Object.values(current().properties).find((each) =>
      column === undefined ? each.name === name : columnOf(current(), each) === column,
    );

  for (const definition of wanted.properties.filter(({ column }) => column !== undefined)) {
    const { name: to, column } = definition;
    const [own, subject] = [find(definition), `${type}.${to}`];
    if (!own) fitting.skip(subject, `The table here has no column "${column}".`);
    else if (own.name !== to && isNameable(fitting, to, subject)) {
      fitting.make({ kind: 'rename_property', type, property: own.name, to }, subject);
    }
  }
  for (const definition of wanted.properties) {
    const { name, formula, rules = [], description, hidden } = definition;
    const subject = `${type}.${name}`;
    if (formula !== undefined && !find(definition) && isNameable(fitting, name, subject)) {
      fitting.make({ kind: 'derive_property', type, name, formula }, subject);
    }
    const own = find(definition);
    if (!own) continue;
    const target = { type, property: own.name };
    const made = rulesOf(own);
    if (
      formulaOf(current(), own) !== formula ||
      !isDeepStrictEqual(made, rules.slice(0, made.length))
    ) {
      fitting.skip(`The values of ${subject}`, 'They are worked out differently here.');
    } else {
      rules.slice(made.length).every((rule) => fitting.make({ ...rule, ...target }, subject));
    }
    if (description && description !== own.description) {
      fitting.make({ kind: 'describe_property', ...target, description }, subject);
    }
    if (hidden && !own.hidden) fitting.make({ kind: 'hide_property', ...target }, subject);
  }
}

function fitType(fitting: Fitting, { id, name }: ObjectType, wanted: TypeDefinition): void {
  const { name: to, description, hidden, key } = wanted;
  if (name !== to && isNameable(fitting, to, to))
    fitting.make({ kind: 'rename_type', type: name, to }, to);
  fitProperties(fitting, id, wanted);
  const own = present(fitting.scope().ontology.types[id]);
  const type = own.name;
  const ownKey = own.key.map((each) => present(own.properties[each]).name);
  if (key.length > 0 && !isDeepStrictEqual(key, ownKey)) {
    fitting.make({ kind: 'set_key', type, properties: key }, `The key of ${type}`);
  }
  if (description && description !== own.description) {
    fitting.make({ kind: 'describe_type', type, description }, type);
  }
  if (hidden && !own.hidden) fitting.make({ kind: 'hide_type', type }, type);
}

/** Adds what the file has and this ontology lacks. It takes nothing away. */
export function fitOntology(fitting: Fitting, { types, links }: DefinitionsFile): void {
  const pairs = matchTypes(fitting.scope(), types);
  for (const wanted of types) {
    const own = pairs.get(wanted);
    if (own) fitType(fitting, own, wanted);
    else fitting.skip(`The type ${wanted.name}`, `Import the table "${wanted.table}" first.`);
  }
  for (const link of links) {
    const scope = fitting.scope();
    if (linkShapes(scope, scope.types()).some((own) => isDeepStrictEqual(own, link))) continue;
    fitting.make(
      { kind: 'add_link', ...link },
      `The link from ${link.from.type} to ${link.to.type}`,
    );
  }
}
