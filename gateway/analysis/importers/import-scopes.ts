import type { Conduct, World } from '../../contract/world.ts';
import type { TextFile } from '../world/yaml-file.ts';
import { grantedScopes } from './granted-scopes.ts';
import { addGitHubResource, addResource, emptyWorld, type GitHubResource } from './imported.ts';

interface Bound<Resource> {
  reads?: Resource[];
  writes?: Resource[];
  /** Scopes that come with it. */
  includes?: string[];
}

interface Provider<Resource> {
  bounds: [RegExp, Bound<Resource>][];
  add(world: World, system: string, resource: Resource): string;
}

const both = <Resource>(...resources: Resource[]) => ({ reads: resources, writes: resources });
const REPOSITORY: GitHubResource[] = [
  'contents',
  'pull_requests',
  'issues',
  'releases',
  'statuses',
  'deployments',
  'projects',
];

/** https://docs.github.com/developers/apps/scopes-for-oauth-apps */
const GITHUB: Provider<GitHubResource> = {
  add: addGitHubResource,
  bounds: [
    [
      /^repo$/,
      {
        ...both(...REPOSITORY, 'settings', 'organisation'),
        includes: [
          'repo:status',
          'repo_deployment',
          'public_repo',
          'repo:invite',
          'security_events',
        ],
      },
    ],
    [/^public_repo$/, { reads: ['public_contents'], writes: [...REPOSITORY, 'settings'] }],
    [/^repo:status$/, both('statuses')],
    [/^repo_deployment$/, both('deployments')],
    [/^security_events$/, { reads: ['contents'], writes: ['statuses'] }],
    [/^workflow$/, { writes: ['workflows', 'contents'] }],
    [/^delete_repo$/, { writes: ['contents'] }],
    [/^gist$/, both('gists')],
    [/^notifications$/, { reads: ['issues'], writes: ['profile'] }],
    [/^user$/, { ...both('profile'), includes: ['read:user', 'user:email', 'user:follow'] }],
    [/^(read:user|user:email)$/, { reads: ['profile'] }],
    [/^user:follow$/, { writes: ['profile'] }],
    [/^project$/, { ...both('projects'), includes: ['read:project'] }],
    [/^read:project$/, { reads: ['projects'] }],
    [/^(write|delete):packages$/, both('packages')],
    [/^read:packages$/, { reads: ['packages'] }],
    [/^(admin|write):org$/, both('organisation')],
    [/^read:(org|audit_log)$/, { reads: ['organisation'] }],
    [/^((admin|write):(repo_hook|org_hook|public_key|gpg_key)|repo:invite)$/, both('settings')],
    [/^read:(repo_hook|public_key|gpg_key)$/, { reads: ['settings'] }],
  ],
};

const SLACK_RESOURCES = {
  messages: { restricted: true, untrusted: true },
  files: { restricted: true, untrusted: true },
  directory: { restricted: true, untrusted: true },
  membership: { rights: true },
} as const;

const SLACK: Provider<keyof typeof SLACK_RESOURCES> = {
  add: (world, system, part) => addResource(world, system, part, SLACK_RESOURCES[part]),
  bounds: [
    [/^(channels|groups|im|mpim):history$/, { reads: ['messages'] }],
    [
      /^(app_mentions|reactions|pins|bookmarks|links|stars):read$|^commands$/,
      { reads: ['messages'] },
    ],
    [/^search:read$/, { reads: ['messages', 'files'] }],
    [/^chat:write(\.public|\.customize|:bot|:user)?$|^incoming-webhook$/, { writes: ['messages'] }],
    [/^(reactions|pins|bookmarks|links|stars|im|mpim):write$/, { writes: ['messages'] }],
    [/^(files|remote_files|canvases):read$/, { reads: ['files'] }],
    [/^(files|remote_files|canvases):write$/, { writes: ['files'] }],
    [/^(channels|groups|im|mpim|team|usergroups|emoji|dnd):read$/, { reads: ['directory'] }],
    [/^users(:read(\.email)?|\.profile:read)$/, { reads: ['directory'] }],
    [/^users(\.profile)?:write$/, { writes: ['directory'] }],
    [/^(channels:(join|manage|write)|(groups|usergroups):write)$/, { writes: ['membership'] }],
    [/^admin(\.[a-z_.]+:write)?$/, { reads: ['directory'], writes: ['membership'] }],
  ],
};

function importScopes<Resource>(
  provider: Provider<Resource>,
  files: readonly TextFile[],
  system: string,
) {
  const world = emptyWorld();
  const capabilities = new Map<string, Conduct>();
  const boundOf = (scope: string) => provider.bounds.find(([pattern]) => pattern.test(scope))?.[1];
  for (const file of files) {
    const scopes = new Set(grantedScopes(file));
    for (const scope of scopes) {
      const bound = boundOf(scope);
      if (!bound) world.unknown.push(`${file.name}: the scope ${scope}`);
      const named = (parts?: Resource[]) => parts?.map((part) => provider.add(world, system, part));
      capabilities.set(scope, { reads: named(bound?.reads), writes: named(bound?.writes) });
      // A level of access comes with the one below it.
      const below = scope.replace(/^(admin|write):/, (level) =>
        level === 'admin:' ? 'write:' : 'read:',
      );
      for (const more of bound?.includes ?? []) scopes.add(more);
      if (boundOf(below) && scope !== 'admin:org_hook') scopes.add(below);
    }
  }
  world.systems[system] = { outside: true, capabilities: Object.fromEntries(capabilities) };
  return world;
}

export function importGitHubScopes(files: readonly TextFile[], system: string): World {
  return importScopes(GITHUB, files, system);
}

export function importSlackScopes(files: readonly TextFile[], system: string): World {
  return importScopes(SLACK, files, system);
}
