import { isDeepStrictEqual } from 'node:util';
import { SallyportError } from '../../contract/errors.ts';
import type { ChangeOf } from '../../contract/knowledge/changes.ts';
import { areAlike } from '../ontology/convert.ts';
import { describeLink, hopsFrom } from '../ontology/links.ts';
import { type Link, type ObjectType, type Property, stableId } from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import {
  type Correcting,
  type Correction,
  type Corrections,
  propertyIn,
  summarise,
  typeIn,
} from './correction.ts';

type Alteration = (item: ObjectType | Property) => void;

const hide: Alteration = (item) => (item.hidden = true);
const show: Alteration = (item) => delete item.hidden;
const rename =
  (to: string): Alteration =>
  (item) =>
    (item.name = to);
const describe =
  (text: string): Alteration =>
  (item) =>
    text === '' ? delete item.description : (item.description = text);

function alterType(
  { scope }: Correcting,
  name: string,
  text: string,
  alter: Alteration,
): Correction {
  const type = scope.type(name);
  return {
    summary: summarise(scope, text, [type, []]),
    change: (draft) => alter(typeIn(draft, type)),
  };
}

function alterProperty(
  { scope }: Correcting,
  names: { type: string; property: string },
  text: string,
  alter: Alteration,
): Correction {
  const type = scope.type(names.type);
  const { id } = scope.property(type, names.property);
  return {
    summary: summarise(scope, text, [type, [id]]),
    change: (draft) => alter(propertyIn(draft, type, id)),
  };
}

function distinctProperties(scope: Scope, type: ObjectType, names: string[]): Property[] {
  if (new Set(names).size < names.length) {
    throw new SallyportError('invalid_input', `A property of ${type.name} is listed twice.`);
  }
  return names.map((name) => scope.openProperty(type, name));
}

function linkOf(scope: Scope, change: ChangeOf<'add_link' | 'remove_link'>, verb: string) {
  const [from, to] = [scope.type(change.from.type), scope.type(change.to.type)];
  const near = distinctProperties(scope, from, change.from.properties);
  const far = distinctProperties(scope, to, change.to.properties);
  const ends = {
    from: { type: from.id, properties: near.map(({ id }) => id) },
    to: { type: to.id, properties: far.map(({ id }) => id) },
  };
  const link: Link = { id: stableId(ends), ...ends };
  const text = `${verb} the link ${describeLink(scope.ontology, link)}`;
  const summary = summarise(scope, text, [from, ends.from.properties], [to, ends.to.properties]);
  return { link, summary, near, far };
}

function assertNameFree(scope: Scope, typeId: string, name: string | undefined): void {
  if (hopsFrom(scope.ontology, typeId).every((hop) => hop.name !== name)) return;
  throw new SallyportError(
    'conflict',
    `The name "${name}" is taken by another link. Choose another.`,
  );
}

function addLink(change: ChangeOf<'add_link'>, { scope }: Correcting): Correction {
  const { link, summary, near, far } = linkOf(scope, change, 'Add');
  const fits = near.every(({ type }, index) => far[index] && areAlike(type, far[index].type));
  if (near.length !== far.length || !fits || isDeepStrictEqual(link.from, link.to)) {
    const types = [near, far].map((end) => end.map(({ type }) => type).join(', '));
    throw new SallyportError(
      'invalid_input',
      `${summary.text} cannot be done: a link joins different properties of the same types, in ` +
        `pairs, and these are ${types.join(' and ')}. Choose others, or retype one end.`,
    );
  }
  const existing = scope.ontology.links[link.id];
  const { name = existing?.name, reverseName = existing?.reverseName } = change;
  if (!existing) {
    assertNameFree(scope, link.from.type, name);
    assertNameFree(scope, link.to.type, reverseName);
  }
  const named = { ...link, ...(name && { name }), ...(reverseName && { reverseName }) };
  return {
    summary,
    change(draft) {
      if (!isDeepStrictEqual(existing, named)) draft.links[link.id] = named;
    },
  };
}

export const structureCorrections: Corrections<
  | `${'rename' | 'hide' | 'show' | 'describe'}_${'type' | 'property'}`
  | 'set_key'
  | 'add_link'
  | 'remove_link'
> = {
  rename_type: ({ type, to }, at) =>
    alterType(at, type, `Rename the type ${type} to ${to}`, rename(to)),
  hide_type: ({ type }, at) => alterType(at, type, `Hide the type ${type}`, hide),
  show_type: ({ type }, at) => alterType(at, type, `Show the type ${type}`, show),
  describe_type: ({ type, description }, at) =>
    alterType(at, type, `Describe the type ${type}`, describe(description)),
  rename_property: (change, at) =>
    alterProperty(
      at,
      change,
      `Rename ${change.property} on ${change.type} to ${change.to}`,
      rename(change.to),
    ),
  hide_property: (change, at) =>
    alterProperty(at, change, `Hide ${change.property} on ${change.type}`, hide),
  show_property: (change, at) =>
    alterProperty(at, change, `Show ${change.property} on ${change.type}`, show),
  describe_property: (change, at) =>
    alterProperty(
      at,
      change,
      `Describe ${change.property} on ${change.type}`,
      describe(change.description),
    ),

  set_key(change, { scope }) {
    const type = scope.type(change.type);
    const key = distinctProperties(scope, type, change.properties).map(({ id }) => id);
    const text = key.length
      ? `Set the key of ${type.name} to ${change.properties.join(', ')}`
      : `Remove the key of ${type.name}`;
    return {
      summary: summarise(scope, text, [type, key]),
      change: (draft) => (typeIn(draft, type).key = key),
    };
  },
  add_link: addLink,
  remove_link(change, { scope }) {
    const { link, summary } = linkOf(scope, change, 'Remove');
    if (!scope.ontology.links[link.id]) {
      throw new SallyportError(
        'not_found',
        `${summary.text} cannot be done: there is no such link.`,
      );
    }
    return { summary, change: (draft) => delete draft.links[link.id] };
  },
};
