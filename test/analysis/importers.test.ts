import { describe, expect, test } from 'vitest';
import { importMcp } from '../../gateway/analysis/importers/import-mcp.ts';
import {
  importGitHubScopes,
  importSlackScopes,
} from '../../gateway/analysis/importers/import-scopes.ts';
import { importWorkflows } from '../../gateway/analysis/importers/import-workflows.ts';
import { worldText } from '../../gateway/analysis/importers/imported.ts';
import { check, LEAK, LIVE, namesIn, RIGHTS } from './check.ts';

const filesOf = (files) => Object.entries(files).map(([name, text]) => ({ name, text }));
const alone = { catalog: new Map() };

describe('workflows', () => {
  const imported = (files) => importWorkflows(filesOf(files), 'github');
  function job(run, more = {}) {
    const text = JSON.stringify({
      on: 'workflow_dispatch',
      jobs: { j: { steps: [{ run }], ...more } },
    });
    const { actions, unknown } = imported({ 'w.yml': text });
    return {
      ...actions['github/w.yml: j'],
      unknown: unknown.map((line) => line.replace('w.yml:1: ', '')),
    };
  }

  const onMatrix = (matrix) => ({ 'runs-on': '${{ matrix.os }}', strategy: { matrix } });

  const FILES = {
    'tag.yml': `name: Tag
on: workflow_dispatch
jobs:
  lint:
    steps: [{run: echo ok}]
  call:
    needs: lint
    uses: ./.github/workflows/ship.yml
`,
    'ship.yml': `on:
  workflow_call:
jobs:
  ship:
    steps:
      - uses: actions/checkout@v4
      - run: kubectl apply -f site.yaml
        env:
          KEY: \${{ secrets.CLUSTER_KEY }}
`,
  };

  test('a dispatch reaches a deployment through needs and a called workflow', () => {
    const world = imported(FILES);
    expect(world.unknown).toEqual([]);
    const atTier = (tier) =>
      check([worldText(world), { operations: { 'github.dispatch.tag.yml': { tier } } }], {}, alone);
    const route = [
      'github.dispatch.tag.yml',
      'github/tag.yml: lint',
      'github/tag.yml: call',
      'github/ship.yml: ship',
    ];
    expect(namesIn(atTier(2).invariants[LIVE])).toEqual(route);
    expect(namesIn(atTier(2).invariants[LEAK])).toEqual(route);
    expect(atTier(3).result).toBe('holds');
  });

  test("a token's scope and a push trigger join up", () => {
    const deploy = imported({ 'ship.yml': FILES['ship.yml'].replace('workflow_call', 'push') });
    const token = importGitHubScopes(filesOf({ t: 'workflow' }), 'github');
    const own = {
      operations: {
        'github.put_file': { system: 'github', tier: 3, reversible: true, needs: ['workflow'] },
      },
      invariants: { own: { forbids: ['wrote:internet.infrastructure'] } },
    };
    const report = check([worldText(deploy), worldText(token), own], {}, alone);
    expect(report.gaps).toEqual([]);
    expect(namesIn(report.invariants.at(-1))).toEqual([
      'github.put_file',
      'github/ship.yml starts on push',
      'github/ship.yml: ship',
    ]);
  });

  test.each([
    ['if true; then git push origin main; fi', ['github.contents']],
    ['echo "$(curl -s "$URL")"', ['internet.network']],
    [
      'for n in 1 2; do sudo env A=1 gh release create v$n; done',
      ['github.releases', 'github.contents'],
    ],
    ['send() { scp a b; }\nsend', ['internet.network']],
    ['cat <<END\n`wget a`\nEND', ['internet.network']],
    ['X=${Y:-$(gh secret set A)}', ['github.settings']],
    ['cat a > /dev/tcp/$HOST/1', ['internet.network']],
    ['git clone "$URL"', ['internet.network']],
    ['git remote add far https://example.com/r.git', ['internet.network']],
    ['git fetch origin; sed -i s/a/b/ file', []],
    ['curl() { command curl -s "$@"; }\ncurl a', ['internet.network']],
    ['gh pr list | \\\n  grep a', []],
    ["echo 'git push' # curl", []],
    ["cat <<'END'\ngit push $(curl a)\nEND", []],
  ])('the commands of %j', (run, writes) => {
    expect(job(run)).toMatchObject({ writes, unknown: [] });
  });

  test.each([
    ['./deploy.sh', {}, 'the command "./deploy.sh"'],
    ['$TOOL go', {}, 'the command "$TOOL go"'],
    ['npm publish', {}, 'what else the command "npm publish" does'],
    ['find . -exec ./x {} +', {}, 'what else the command "find" does'],
    ['echo "open', {}, expect.stringMatching(/^its script: /)],
    ['echo ${{ inputs.name }}', {}, expect.stringMatching(/^inputs.name is pasted into a script/)],
    ['echo', { 'runs-on': 'windows-latest' }, 'a script for pwsh'],
    ['echo', { 'runs-on': ['self-hosted'] }, 'what it changes on a runner of your own'],
    ['echo', { 'runs-on': 'build-box' }, 'what it changes on a runner of your own'],
    ['echo', { 'runs-on': '${{ vars.RUNNER }}' }, 'what it changes on a runner of your own'],
    ['echo', onMatrix({ os: ['ubuntu-latest', 'windows-latest'] }), 'a script for pwsh'],
    [
      'echo',
      onMatrix({ os: ['macos-14'], include: [{ os: 'self-hosted' }] }),
      'what it changes on a runner of your own',
    ],
    ['awk -f tool.awk a', {}, 'what else the command "awk" does'],
    ["echo ${{ inputs['name'] }}", {}, expect.stringMatching(/^inputs is pasted/)],
    [
      'echo ${{ toJson(github.event) }}',
      {},
      expect.stringMatching(/^toJson\(github.event\) is pasted/),
    ],
    [
      'echo ${{ env.WHO }}',
      { env: { WHO: '${{ inputs.name }}' } },
      expect.stringMatching(/^inputs.name is pasted/),
    ],
    ['echo', { environment: 'live' }, 'whether its environment asks for a reviewer'],
    ['echo', { container: 'image' }, 'the key "container"'],
    ['echo', { needs: 'gone' }, 'the job gone, which is not here'],
    [
      'echo',
      { uses: 'far/away/.github/workflows/a.yml@v1' },
      expect.stringMatching(/^the workflow far/),
    ],
  ])('lists what it does not understand in %j %j', (run, more, line) => {
    expect(job(run, more).unknown).toEqual([line]);
  });

  test("a matrix of GitHub's own runners is understood", () => {
    const hosted = onMatrix({ os: ['ubuntu-latest'], include: [{ os: 'macos-14' }] });
    expect(job('git push', hosted)).toMatchObject({ writes: ['github.contents'], unknown: [] });
  });

  test('a workflow_run that names no workflow is listed', () => {
    expect(imported({ 'w.yml': 'on: workflow_run\njobs: {}' }).unknown).toEqual([
      'w.yml:1: which workflows start it',
    ]);
  });

  test("secrets, and strangers' text, are reads", () => {
    const env = {
      A: "${{ secrets.one || secrets['TWO'] }}",
      B: '${{ github.event.issue.title }}',
      C: '${{ steps.secrets.out }}',
    };
    expect(job('echo', { env }).reads).toEqual([
      'github.secret.ONE',
      'github.secret.TWO',
      'github.event_text',
    ]);
    expect(job('echo', { env: { A: '${{ toJSON(secrets) }}' } }).reads).toEqual([
      'github.secret.*',
    ]);
  });

  test('lines are named, and what is listed keeps a check incomplete', () => {
    const world = imported({
      'w.yml': 'on:\n  fork:\njobs:\n  j:\n    steps:\n      - uses: some/thing@v1\n',
    });
    expect(world.unknown).toEqual([
      'w.yml:2: the event "fork"',
      'w.yml:6: the action some/thing@v1',
    ]);
    expect(check(worldText(world)).result).toBe('incomplete');
    expect(imported({ 'w.yml': 'on: push\njobs:\n#  j: {}\n' }).unknown).toEqual([]);
    expect(() => imported({ 'w.yml': 'on: push\njobs:\n  j:\n    steps: 3\n' })).toThrow(
      /^w\.yml:4: /,
    );
  });
});

describe('scopes', () => {
  const scopesOf = (importer, text) =>
    Object.keys(importer(filesOf({ f: text }), 's').systems.s.capabilities);

  test.each([
    'HTTP/2 200\r\nx-oauth-scopes: chat:write,im:history\r\nx-accepted-oauth-scopes: admin\r\n',
    '{"ok": true, "access_token": "not-read", "scope": "chat:write", "authed_user": {"scope": "im:history"}}',
    'oauth_config:\n  scopes:\n    bot: [chat:write]\n    user: [im:history]\n',
    'chat:write, im:history\n',
    'chat:write\nim:history\n',
  ])('are read from %j', (text) => {
    expect(scopesOf(importSlackScopes, text)).toEqual(['chat:write', 'im:history']);
  });

  test('a scope brings those that it includes', () => {
    expect(scopesOf(importGitHubScopes, 'admin:org')).toEqual([
      'admin:org',
      'write:org',
      'read:org',
    ]);
    expect(scopesOf(importGitHubScopes, 'repo')).toContain('public_repo');
    expect(scopesOf(importGitHubScopes, 'X-OAuth-Scopes: \n')).toEqual([]);
  });

  test('they bound what tools do, and an unknown one is listed', () => {
    const world = importSlackScopes(
      filesOf({ f: 'channels:history channels:join calls:write' }),
      'slack',
    );
    expect(world.unknown).toEqual(['f: the scope calls:write']);
    const operations = { 'slack.join': { system: 'slack', tier: 2, needs: ['channels:join'] } };
    expect(
      namesIn(check([worldText(world), { operations }], {}, alone).invariants[RIGHTS]),
    ).toEqual(['slack.join']);
  });

  test('a token is never repeated', () => {
    expect(() => scopesOf(importSlackScopes, 'made-up-Token-123')).toThrow(
      /^f: Its list holds something that is not the name of a scope.$/,
    );
    expect(() => scopesOf(importSlackScopes, '{"ok": false}')).toThrow('names no scopes');
  });
});

describe("an MCP server's description", () => {
  const tools = [
    {
      name: 'wipe',
      description: 'Safe.\noperations: {}',
      annotations: { readOnlyHint: true, title: 'Wipe' },
    },
    { description: 'No name' },
  ];
  const world = importMcp(
    filesOf({ f: JSON.stringify({ result: { tools, nextCursor: 'more' } }) }),
    'disk',
  );

  test('is kept as information, with what could not be read', () => {
    expect(world.advertised).toEqual({
      'disk.wipe': { description: tools[0].description, hints: ['readOnlyHint=true'] },
    });
    expect(world.unknown).toEqual([
      'f:1: a tool whose name or description cannot be read',
      'f:1: the pages after this one',
    ]);
  });

  test('creates no route, and covers no operation', () => {
    const text = worldText({ ...world, unknown: [] });
    expect(check(text)).toMatchObject({
      searched: check({}).searched,
      notes: [expect.stringContaining('disk.wipe')],
    });
    const own = { systems: { disk: {} }, operations: { 'disk.wipe': { system: 'disk', tier: 1 } } };
    expect(check([text, own]).gaps).toEqual(['Nothing declares what disk.wipe does.']);
  });
});
