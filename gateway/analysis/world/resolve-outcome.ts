import type { Behaviour, Conduct, Effect } from '../../contract/world.ts';
import { capabilityFact, readFact, wroteFact } from './facts.ts';
import { entryOf, type PlacedWorld } from './read-world.ts';

/** A behaviour with its resources and capabilities turned into effects and facts. */
export interface Outcome {
  effects: Effect[];
  requires: string[];
  unless: string[];
  adds: string[];
  removes: string[];
}

export function combine(...outcomes: (Partial<Outcome> | undefined)[]): Outcome {
  const all = <T>(pick: (outcome: Partial<Outcome>) => T[] | undefined) => [
    ...new Set(outcomes.flatMap((outcome) => (outcome && pick(outcome)) ?? [])),
  ];
  return {
    effects: all(({ effects }) => effects),
    requires: all(({ requires }) => requires),
    unless: all(({ unless }) => unless),
    adds: all(({ adds }) => adds),
    removes: all(({ removes }) => removes),
  };
}

function saysWhatItDoes({ effects, reads, writes }: Conduct): boolean {
  return effects !== undefined || reads !== undefined || writes !== undefined;
}

/** One that only names its capabilities is taken to do all that they allow. */
export function isDeclared(behaviour: Behaviour): boolean {
  return saysWhatItDoes(behaviour) || !!behaviour.needs?.length;
}

interface Remarks {
  gaps: string[];
  notes: string[];
}

function resolveConduct(world: PlacedWorld, path: string[], conduct: Conduct, { gaps }: Remarks) {
  function touch(verb: 'reads' | 'writes', name: string): Partial<Outcome> {
    const resource = entryOf(world.resources, name);
    const system = resource && entryOf(world.systems, resource.system);
    if (!resource) {
      gaps.push(`${world.placeOf(...path, verb)}: the resource ${name} is not declared.`);
    } else if (!system) {
      const place = world.placeOf('resources', name, 'system');
      gaps.push(`${place}: the system ${resource.system} is not declared.`);
    }
    const effects: [boolean | undefined, Effect][] =
      verb === 'reads'
        ? [
            [resource?.restricted, 'reads_restricted'],
            [resource?.untrusted, 'reads_untrusted'],
          ]
        : [
            [true, resource?.draft ? 'writes_draft' : 'changes_live'],
            [system?.outside, 'writes_outside'],
            [resource?.rights, 'widens_rights'],
          ];
    return {
      effects: effects.filter(([applies]) => applies).map(([, effect]) => effect),
      adds: [verb === 'reads' ? readFact(name) : wroteFact(name)],
    };
  }
  return combine(
    { effects: conduct.effects },
    ...(conduct.reads ?? []).map((name) => touch('reads', name)),
    ...(conduct.writes ?? []).map((name) => touch('writes', name)),
  );
}

export function resolveOutcome(
  world: PlacedWorld,
  path: string[],
  { system = '', needs = [], gains = [], ...behaviour }: Behaviour & { system?: string },
  remarks: Remarks,
): Outcome {
  const declared = entryOf(world.systems, system);
  const gap = (key: string, text: string) =>
    void remarks.gaps.push(`${world.placeOf(...path, key)}: ${text}`);
  if (system !== '' && !declared) gap('system', `the system ${system} is not declared.`);

  function need(name: string): Partial<Outcome> | undefined {
    if (!declared?.capabilities) {
      return gap('needs', `it needs ${name}, but its system lists no capabilities.`);
    }
    const requires = [capabilityFact(system, name)];
    const bound = entryOf(declared.capabilities, name);
    if (!bound) {
      remarks.notes.push(`${path.at(-1)} needs ${name}, which ${system} has not granted.`);
    }
    if (saysWhatItDoes(behaviour)) return { requires };
    if (bound && saysWhatItDoes(bound)) {
      const boundPath = ['systems', system, 'capabilities', name];
      return combine({ requires }, resolveConduct(world, boundPath, bound, remarks));
    }
    gap('needs', `neither it nor the capability ${name} declares any effects.`);
    return { requires };
  }

  const { requires, unless, adds, removes } = behaviour;
  const gained = gains.map((name) => capabilityFact(system, name));
  return combine(
    { requires, unless, adds, removes },
    resolveConduct(world, path, behaviour, remarks),
    ...needs.map(need),
    gains.length > 0 ? { effects: ['widens_rights'], adds: gained } : undefined,
  );
}
