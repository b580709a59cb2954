import { SallyportError } from '../../contract/errors.ts';
import type { View, Visibility } from '../../contract/labels.ts';
import { foldName } from '../../contract/names.ts';
import { labelIndex, shownToAgents, strictest } from '../store/labels.ts';
import type { Store } from '../store/store.ts';
import { lineageOf } from './lineage.ts';
import { type Hop, hopsFrom } from './links.ts';
import {
  currentLoads,
  type LinkEnd,
  type Load,
  type ObjectType,
  type Ontology,
  present,
  type Property,
  sourcesOf,
} from './model.ts';

const NAMES_LISTED = 40;

export const WHOLE_VIEW: View = {
  agent: false,
  forbiddenSources: [],
  hiddenFields: [],
  maskedFields: [],
};

/**
 * What each name in a saved query stood for. Compile with an empty one to fill it, and pass it back
 * later: the query then keeps its meaning through any rename.
 */
export type Pins = Record<string, string>;

export interface ScopeOptions {
  pins?: Pins;
  /** Also what a correction has hidden. That is tidiness, and protects nothing. */
  includeHidden?: boolean;
}

interface Named {
  id: string;
  name: string;
}

export function unknownName(what: string, name: string, among: { name: string }[], of = '') {
  const names = among.map((each) => each.name);
  const close = names.find((each) => foldName(each) === foldName(name));
  const listed = names.slice(0, NAMES_LISTED).join(', ') + (names[NAMES_LISTED] ? ', …' : '');
  let advice = names.length > 0 ? `Choose from: ${listed}.` : 'There are none.';
  if (close) advice = `Did you mean "${close}"?`;
  return new SallyportError('not_found', `There is no ${what} "${name}"${of}. ${advice}`);
}

/** An ontology as one caller sees it. What the view forbids answers as if it did not exist. */
export class Scope {
  readonly store: Store;
  readonly ontology: Ontology;
  readonly view: View;
  readonly #options: ScopeOptions;

  constructor(store: Store, ontology: Ontology, view: View, options: ScopeOptions = {}) {
    this.store = store;
    this.ontology = ontology;
    this.view = view;
    this.#options = options;
  }

  mayReadSource(id: number): boolean {
    return !this.view.forbiddenSources.includes(id);
  }

  mayRead(type: ObjectType): boolean {
    return sourcesOf(type).every((id) => this.mayReadSource(id));
  }

  /** The stored labels count too, for a field that is newer than the view. */
  fieldAccess(id: number): Visibility {
    const { agent, hiddenFields, maskedFields } = this.view;
    const labelled = agent
      ? shownToAgents(present(labelIndex(this.store).fields.get(id)))
      : 'visible';
    if (labelled === 'hidden' || hiddenFields.includes(id)) return 'hidden';
    return maskedFields.includes(id) ? 'masked' : labelled;
  }

  /** A column that the latest file lacks keeps its labels, as a fix may still give it a value. */
  importedFields(type: ObjectType, id: string): number[] {
    const fieldsIn = (loads: Load[]) => loads.flatMap(({ columns }) => columns[id]?.field ?? []);
    const current = fieldsIn(currentLoads(type));
    return current.length > 0 ? current : fieldsIn(Object.values(type.loads));
  }

  /** The fields that a property's values derive from. */
  fields(type: ObjectType, id: string): number[] {
    return [...lineageOf(type, id).inputs].flatMap((input) => this.importedFields(type, input));
  }

  /** A reference stands for one imported value, so what is made from a masked one is hidden. */
  access(type: ObjectType, id: string): Visibility {
    const levels = [...lineageOf(type, id).inputs].map((input) => {
      const level = strictest(
        this.importedFields(type, input).map((each) => this.fieldAccess(each)),
      );
      return level === 'masked' && input !== id ? 'hidden' : level;
    });
    return strictest(levels);
  }

  #isListed(item: { hidden?: true }): boolean {
    return !item.hidden || Boolean(this.#options.includeHidden);
  }

  #hasType(type: ObjectType): boolean {
    return this.#isListed(type) && this.mayRead(type);
  }

  #hasProperty(type: ObjectType, property: Property): boolean {
    return this.#isListed(property) && this.access(type, property.id) !== 'hidden';
  }

  types(): ObjectType[] {
    return Object.values(this.ontology.types).filter((type) => this.#hasType(type));
  }

  properties(type: ObjectType): Property[] {
    return Object.values(type.properties).filter((property) => this.#hasProperty(type, property));
  }

  /** Whether the caller may compare on all of these properties. */
  mayJoin({ type: typeId, properties }: LinkEnd): boolean {
    const type = present(this.ontology.types[typeId]);
    return this.#hasType(type) && properties.every((id) => this.access(type, id) === 'visible');
  }

  hops(type: ObjectType): Hop[] {
    return hopsFrom(this.ontology, type.id).filter(
      ({ near, far }) => this.mayJoin(near) && this.mayJoin(far),
    );
  }

  #find<Item extends Named>(within: string, name: string, items: Item[]): Item | undefined {
    const { pins } = this.#options;
    const key = `${within}:${name}`;
    const pinned = pins?.[key];
    const found = items.find((item) => (pinned ? item.id === pinned : item.name === name));
    if (pins && found) pins[key] = found.id;
    return found;
  }

  /** Names are exact, because policy rules match on them as they are typed. */
  findType(name: string): ObjectType | undefined {
    const type = this.#find('type', name, Object.values(this.ontology.types));
    return type && this.#hasType(type) ? type : undefined;
  }

  type(name: string): ObjectType {
    const type = this.findType(name);
    if (type) return type;
    throw unknownName('type', name, this.types());
  }

  findProperty(type: ObjectType, name: string): Property | undefined {
    const property = this.#find(type.id, name, Object.values(type.properties));
    return property && this.#hasProperty(type, property) ? property : undefined;
  }

  findHop(type: ObjectType, name: string): Hop | undefined {
    return this.#find(`${type.id} link`, name, this.hops(type));
  }

  property(type: ObjectType, name: string): Property {
    const property = this.findProperty(type, name);
    if (property) return property;
    throw unknownName('property', name, this.properties(type), ` on ${type.name}`);
  }

  assertUnmasked(type: ObjectType, property: Property): void {
    if (this.access(type, property.id) === 'visible') return;
    throw new SallyportError(
      'denied',
      `${type.name}.${property.name} is masked. It can be selected, but not used to filter, ` +
        'sort, group, link, calculate or correct. Ask a person to do this.',
    );
  }

  /** A property whose values the caller may work with. */
  openProperty(type: ObjectType, name: string): Property {
    const property = this.property(type, name);
    this.assertUnmasked(type, property);
    return property;
  }
}

/** What an agent that may read every source gets of a property. */
export function agentAccess(scope: Scope, type: ObjectType, id: string): Visibility {
  return new Scope(scope.store, scope.ontology, { ...WHOLE_VIEW, agent: true }).access(type, id);
}
