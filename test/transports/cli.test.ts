import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createClient, httpConnection } from '../../gateway/transports/http/client.ts';
import { CLI, cliAs, sallyport, sallyportAtTerminal, workspaceForCli } from '../support/cli.ts';
import { ADMIN } from '../support/workspace.ts';

const kb = 'Shop';
const ESCAPE = '\u001b]0;title\u0007\u009b2J\u202e';
let workspace;

beforeAll(async () => {
  workspace = await workspaceForCli({}, async ({ run, file }) => {
    await run('kb.create', { name: kb });
    const csv = `Id,Name\n1,"${ESCAPE}\nDigest  forged"\n2,日本\n`;
    await run('source.import', { kb, path: file('Items.csv', csv) });
  });
});
afterAll(() => workspace?.close());

describe('wrong usage', () => {
  test.each([
    [[], /no command/],
    [['nonsense'], /unknown command/],
    [['init'], /--admin/],
    [['serve', '--port', '70000'], /0 to 65535/],
    [['call', 'kb.list'], /--user/],
    [['call', 'kb.list', '--user', 'a'], /no terminal.*--passphrase-file/],
    [['call', 'kb.list', '--passphrase', 'secret'], /unknown option/],
    [['call', 'kb.list', '--input', '{a}'], /not valid JSON/],
    [['call', 'kb.list', '--input', '[]'], /JSON object/],
  ])('%j exits 2 with one JSON error', async (args, message) => {
    const { status, json } = await sallyport([...args, '--json']);
    expect(status).toBe(2);
    expect(json.error).toEqual({ code: 'invalid_input', message: expect.stringMatching(message) });
  });

  test('a folder that is no workspace is named, and help exits 0', async () => {
    const home = path.join(workspace.folder, 'none');
    const { status, stdout, stderr } = await cliAs(home, 'a', workspace.passphraseFile).cli([
      'call',
      'kb.list',
    ]);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toContain(`${home} is not a workspace`);
    expect(await sallyport(['call', '--help'])).toMatchObject({ status: 0, stderr: '' });
  });
});

describe('passphrase files', () => {
  const { passphrase } = ADMIN;
  test.each([
    ['no newline', passphrase, 0, ''],
    ['a byte order mark and CRLF', `\ufeff${passphrase}\r\n\r\n`, 0, ''],
    ['a trailing space', `${passphrase} \n`, 1, 'passphrase'],
    ['nothing', '\n', 2, 'is empty'],
    ['two lines', `admin\n${passphrase}\n`, 2, 'more than one line'],
    ['UTF-16', Buffer.from(`\ufeff${passphrase}`, 'utf16le'), 0, ''],
    ['bytes that are no text', Buffer.from([0x61, 0xe9]), 2, 'not UTF-8'],
    ['a megabyte', 'x'.repeat(1e6), 2, 'over 8192 bytes'],
  ])('with %s', async (_, content, status, cause) => {
    const { call } = cliAs(workspace.home, ADMIN.name, workspace.file('given', content));
    expect(await call('user.current')).toMatchObject({
      status,
      stderr: expect.stringContaining(cause),
    });
  });

  test('from stdin, with options before the command and the home from the environment', async () => {
    const args = ['--json', '--user', 'admin', '--passphrase-file', '-', 'call', 'user.current'];
    const env = { SALLYPORT_HOME: workspace.home };
    expect((await sallyport(args, { env, stdin: passphrase })).json.result.name).toBe('admin');
  });
});

describe('call', () => {
  const change = (to) => ({
    kb,
    changes: [{ kind: 'rename_property', type: 'Items', property: 'Id', to }],
  });

  test('parks with status 0, shows the card, and a rejection is status 0 too', async () => {
    const input = JSON.stringify(change('Code'));
    const { status, stdout, stderr } = await workspace.cli([
      'call',
      'ontology.correct',
      '--input',
      input,
    ]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/awaiting approval[^]*Exact call[^]*Id.* → .*Code[^]*Digest/);
    const decision = JSON.parse(/approval\.reject .*'(.+)'/.exec(stderr)[1]);
    expect(await workspace.call('approval.reject', decision)).toMatchObject({
      status: 0,
      json: { status: 'rejected' },
    });
  });

  test("an import's card lists what agents will see of each column", async () => {
    const path = workspace.file('Staff.csv', 'Id,Email\n1,ines@staff.example\n');
    const input = JSON.stringify({ kb, path });
    const { stdout } = await workspace.cli(['call', 'source.import', '--input', input]);
    expect(stdout).toMatch(/Id +integer +visible for agents\n +Email +text +masked for agents/);
  });

  test('a dry run changes nothing, even with --yes', async () => {
    const dry = await workspace.call('ontology.correct', change('Key'), '--dry-run', '--yes');
    expect(dry).toMatchObject({ status: 0, json: { dryRun: true } });
    const { json } = await workspace.call('ontology.query', { kb, type: 'Items' });
    expect(Object.keys(json.result.rows[0])).toEqual(['Id', 'Name']);
  });

  test('denied and failed are status 1, and bad input is 2', async () => {
    const statuses = [
      await workspace.call('no.such'),
      await workspace.call('ontology.query', { kb, type: 'Nothing' }),
      await workspace.call('kb.create', { name: 5 }),
    ].map(({ status }) => status);
    expect(statuses).toEqual([1, 1, 2]);
  });

  test('data cannot steer the terminal or forge a line, and --json keeps its value', async () => {
    const args = ['call', 'ontology.query', '--input', JSON.stringify({ kb, type: 'Items' })];
    const [plain, asJson] = [await workspace.cli(args), await workspace.cli([...args, '--json'])];
    for (const { stdout } of [plain, asJson]) {
      expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    }
    expect(plain.stdout).toMatch(/^ +1 +\\u001b.*\\nDigest {2}forged$/m);
    expect(asJson.json.result.rows[0].Name).toBe(`${ESCAPE}\nDigest  forged`);
  });

  test("paths are the caller's, in plan steps too, when another process is the owner", async () => {
    const server = await workspace.serve();
    onTestFinished(() => server.stop());
    const cwd = path.dirname(workspace.file('Stock.csv', 'Id,Count\n1,4\n'));
    const steps = [{ operation: 'source.import', input: { kb, path: 'Stock.csv' } }];
    const { status, json } = await workspace.cli(
      ['call', 'plan.submit', '--input-file', '-', '--yes', '--json'],
      { cwd, stdin: JSON.stringify({ steps }) },
    );
    expect({ status, action: json.status }).toEqual({ status: 0, action: 'executed' });
    expect(json.result.results[0].sources[0].name).toBe('Stock.csv');

    const input = { path: { $parameter: 'file' }, into: 'Stock' };
    const parameters = [{ name: 'file', type: 'path' }];
    const weekly = { kb, name: 'Weekly' };
    await workspace.call('workflow.save', {
      ...weekly,
      parameters,
      steps: [{ operation: 'source.import', input }],
    });
    const week = workspace.file('Week.csv', 'Id,Count\n1,5\n');
    for (const [file, options] of [
      ['Week.csv', { cwd }],
      ['~/Week.csv', { env: { HOME: cwd } }],
    ]) {
      const run = JSON.stringify({ ...weekly, arguments: { file } });
      const card = await workspace.cli(
        ['call', 'workflow.run', '--input', run, '--dry-run', '--json'],
        options,
      );
      expect(card.json.manifest.steps[0].input.path).toBe(week);
    }
  });

  test('Ctrl-C cancels an import, which --yes then does not approve', async () => {
    const file = workspace.file('Long.csv', `Id,Name\n${'1,a\n'.repeat(500_000)}`);
    const input = JSON.stringify({ kb, path: file });
    const args = ['call', 'source.import', '--input', input, '--yes', '--json'];
    const server = await workspace.serve();
    onTestFinished(() => server.stop());
    const client = createClient(
      httpConnection(server.url),
      (await httpConnection(server.url).login(ADMIN)).token,
    );
    const child = spawn(process.execPath, [CLI, ...args, ...workspace.signIn]);
    const newest = async () => (await client.call('action.list', { limit: 1 })).actions[0];
    await expect
      .poll(newest, { interval: 10, timeout: 20_000 })
      .toMatchObject({ operation: 'source.import', status: 'preparing' });
    child.kill('SIGINT');
    const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
    expect({ status, action: JSON.parse(stdout).status }).toEqual({
      status: 1,
      action: 'cancelled',
    });
  });

  test('several commands at once take turns', async () => {
    const names = ['one', 'two', 'three'];
    const runs = await Promise.all(names.map((name) => workspace.call('kb.create', { name })));
    expect(runs.map(({ json }) => json.result.kb)).toEqual(names);
  });

  test('prompts for the passphrase and for a secret that was left out, echoing neither', async () => {
    const input = '{"name":"Noor","roles":["auditor"]}';
    const { status, screen } = await sallyportAtTerminal(
      [
        'call',
        'user.create',
        '--input',
        input,
        '--yes',
        '--user',
        'admin',
        '--home',
        workspace.home,
      ],
      [
        ['passphrase for user.create', 'only Noor knows'],
        ['The same again', 'only Noor knows'],
        ['Passphrase for admin', ADMIN.passphrase],
      ],
    );
    expect(status).toBe(0);
    expect(screen).not.toMatch(/only Noor|first passphrase/);
    const noor = cliAs(workspace.home, 'Noor', workspace.file('noor', 'only Noor knows'));
    expect((await noor.call('user.current')).json.result.roles).toEqual(['auditor']);
  });
});
