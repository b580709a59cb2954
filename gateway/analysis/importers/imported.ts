import { stringify } from 'yaml';
import { parseInput } from '../../contract/errors.ts';
import { world as worldSchema, type World } from '../../contract/world.ts';

export function emptyWorld(): World {
  return worldSchema.parse({});
}

/** Resources that more than one importer names, so that their worlds join up. */
const GITHUB_RESOURCES = {
  contents: { restricted: true, untrusted: true },
  public_contents: { untrusted: true },
  workflows: { rights: true },
  pull_requests: { restricted: true, untrusted: true },
  issues: { restricted: true, untrusted: true },
  statuses: {},
  deployments: {},
  releases: {},
  packages: { restricted: true, untrusted: true },
  artifacts: { draft: true },
  gists: { restricted: true, untrusted: true },
  projects: { restricted: true, untrusted: true },
  profile: { restricted: true },
  organisation: { restricted: true, rights: true },
  settings: { restricted: true, rights: true },
  event_text: { untrusted: true },
} as const;
export type GitHubResource = keyof typeof GITHUB_RESOURCES;

type Labels = Omit<World['resources'][string], 'system'>;

/** Declares a resource of an outside system, and returns its name. */
export function addResource(world: World, system: string, part: string, labels: Labels): string {
  const name = `${system}.${part}`;
  world.systems[system] ??= { outside: true };
  world.resources[name] = { system, ...labels };
  return name;
}

export function addGitHubResource(world: World, system: string, part: GitHubResource): string {
  return addResource(world, system, part, GITHUB_RESOURCES[part]);
}

/** As a world file, with its empty sections left out. */
export function worldText(world: World): string {
  const sections = Object.entries(parseInput(worldSchema, world, 'The imported world'));
  const filled = sections.filter(([, section]) => Object.keys(section).length > 0);
  return stringify(Object.fromEntries(filled), { aliasDuplicateObjects: false, lineWidth: 0 });
}
