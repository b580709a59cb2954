import { checkPolicy } from '../../gateway/analysis/check-policy.ts';
import { readWorld } from '../../gateway/analysis/world/read-world.ts';
import { catalog } from '../../gateway/contract/catalog.ts';
import { policy as policySchema, PRESETS } from '../../gateway/contract/policy.ts';

export const [LIVE, RIGHTS, LEAK, UNTRUSTED] = [0, 1, 2, 3];

export const policyWith = (changes = {}) => policySchema.parse({ ...PRESETS.solo, ...changes });

/** A world is YAML text, an object, or a list of those, which are then files a.yaml, b.yaml… */
export function worldOf(world) {
  const files = [world].flat().map((one, at) => ({
    name: `${'abcdef'[at]}.yaml`,
    text: typeof one === 'string' ? one : JSON.stringify(one),
  }));
  return readWorld(files);
}

export function check(world = {}, changes = {}, more = {}) {
  return checkPolicy({ catalog, policy: policyWith(changes), world: worldOf(world), ...more });
}

/** The shipped catalog with mistakes in some entries. */
export function catalogWith(mistakes) {
  const changed = Object.entries(mistakes).map(([name, mistake]) => [
    name,
    { ...catalog.get(name), ...mistake },
  ]);
  return new Map([...catalog, ...changed]);
}

export const namesIn = (finding) => finding.trace?.steps.map(({ name }) => name);
export const asking = (...forbids) => ({ invariants: { asked: { forbids } } });
export const lastOf = (report) => report.invariants.at(-1);
