import { z } from 'zod';
import type { Catalog } from '../../contract/catalog.ts';
import type { Operation, System } from '../../contract/operation.ts';
import type { Condition } from '../../contract/policy.ts';
import { EVERYONE } from '../../contract/roles.ts';
import type { WorldOperation } from '../../contract/world.ts';
import { declarationsOf, type Declaration } from './declarations.ts';
import { capabilityFact } from './facts.ts';
import { entryOf, type PlacedWorld } from './read-world.ts';
import { isDeclared, resolveOutcome, type Outcome } from './resolve-outcome.ts';
import { invalidAt } from './yaml-file.ts';

export interface Action extends Outcome {
  name: string;
  when?: Condition[];
}

/** What a call of one operation does. */
interface Meaning {
  /** For a built-in operation. */
  declarations?: Declaration[];
  /** For one of the world's: what every call requires and does. */
  outcome?: Outcome;
  /** Whether the above covers every input. If not, an action must. */
  isDeclared: boolean;
  actions: Action[];
}

/** The catalog and a world as one, with every name looked up. */
export interface Model {
  catalog: Catalog;
  meanings: Map<string, Meaning>;
  /** What happens by itself. */
  events: Action[];
  initial: string[];
  gaps: string[];
  notes: string[];
}

/** Of all that the world describes: its operations, actions and events. */
export function outcomesIn({ meanings, events }: Model): Outcome[] {
  const ofCalls = [...meanings.values()].flatMap(({ outcome, actions }) =>
    [outcome ?? [], actions].flat(),
  );
  return [...ofCalls, ...events];
}

const ANY_INPUT = z.looseObject({});

function catalogEntry(name: string, operation: WorldOperation): Operation {
  const { tier = 2, scope = tier === 1 ? 'read' : 'draft', commitClass = name } = operation;
  return {
    kind: tier === 1 ? 'read' : 'write',
    summary: operation.description ?? name,
    input: ANY_INPUT,
    result: ANY_INPUT,
    // `decide` only compares a system's name, so it need not be one that can run.
    system: operation.system as System,
    tier,
    roles: EVERYONE,
    scope,
    commitClass: tier === 1 ? undefined : commitClass,
    idempotent: false,
    reversible: operation.reversible ?? false,
    administration: operation.administration || undefined,
    data: operation.trusted ? undefined : ['output'],
  };
}

function addOperations(world: PlacedWorld, catalog: Map<string, Operation>, model: Model): void {
  for (const [name, operation] of Object.entries(world.operations)) {
    const place = world.placeOf('operations', name);
    if (catalog.has(name)) throw invalidAt(place, `${name} is built in. Add an action to it.`);
    if (operation.tier === undefined) {
      model.gaps.push(`${place}: ${name} has no tier, so it was searched at tier 2.`);
    }
    catalog.set(name, catalogEntry(name, operation));
    const outcome = resolveOutcome(world, ['operations', name], operation, model);
    model.meanings.set(name, { outcome, isDeclared: isDeclared(operation), actions: [] });
  }
}

function addActions(world: PlacedWorld, model: Model): void {
  for (const [name, { operation, when, ...action }] of Object.entries(world.actions)) {
    const path = ['actions', name];
    const system = action.system ?? entryOf(world.operations, operation ?? '')?.system;
    const resolved = { ...resolveOutcome(world, path, { ...action, system }, model), name, when };
    const meaning = operation === undefined ? undefined : model.meanings.get(operation);
    const gap = (text: string) => model.gaps.push(`${world.placeOf(...path)}: ${text}`);
    if (operation === undefined && when) {
      throw invalidAt(world.placeOf(...path, 'when'), '"when" needs an operation.');
    }
    if (!isDeclared(action) && !meaning?.isDeclared) gap(`${name} declares no effects.`);
    if (operation === undefined) model.events.push(resolved);
    else if (meaning) meaning.actions.push(resolved);
    else gap(`${name} names the operation ${operation}, which is not declared.`);
  }
}

/** A credential that may do something which no operation describes leaves a route unsearched. */
function addCapabilities(world: PlacedWorld, model: Model): void {
  const needed = new Set(outcomesIn(model).flatMap(({ requires }) => requires));
  for (const [system, { capabilities = {} }] of Object.entries(world.systems)) {
    for (const name of Object.keys(capabilities)) {
      const fact = capabilityFact(system, name);
      model.initial.push(fact);
      if (needed.has(fact)) continue;
      const place = world.placeOf('systems', system, 'capabilities', name);
      model.gaps.push(
        `${place}: ${system} grants ${name}, and no operation says that it needs it.`,
      );
    }
  }
}

export function buildModel(builtIn: Catalog, world: PlacedWorld): Model {
  const catalog = new Map(builtIn);
  const meanings = new Map<string, Meaning>();
  for (const [name, operation] of builtIn) {
    const declarations = declarationsOf(name, operation);
    meanings.set(name, { declarations, isDeclared: declarations !== undefined, actions: [] });
  }
  const gaps = world.unknown.map((text) => `Not understood: ${text}`);
  const initial = [...world.initial];
  const model: Model = { catalog, meanings, events: [], initial, gaps, notes: [] };
  addOperations(world, catalog, model);
  addActions(world, model);
  addCapabilities(world, model);
  const unreviewed = Object.keys(world.advertised).filter((name) => !catalog.has(name));
  if (unreviewed.length > 0) {
    model.notes.push(`Advertised, but no operation, so not searched: ${unreviewed.join(', ')}.`);
  }
  return model;
}
