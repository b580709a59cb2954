import { execFile, spawnSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ROOT } from '../../scripts/setup/checkout.js';
import { ensureStarterModel } from '../../scripts/setup/starter-model.ts';

const run = promisify(execFile);
const NOBODY = 65_534;
const ORDINARY_USER = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
const NAMESPACE = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent'];
/** Chromium's own sandbox must nest inside ours, which some systems and containers forbid. */
const canIsolate =
  spawnSync('bwrap', [...NAMESPACE, 'unshare', '--map-root-user', 'true'], ORDINARY_USER).status ===
  0;
let top, deb;
const at = (name) => path.join(top, name);

/** Runs a shell script as an ordinary user, with only loopback, tracing every process. */
async function traced(script) {
  const trace = at('user/trace');
  const strace = ['strace', '-f', '-qq', '--seccomp-bpf', '-o', trace];
  const calls = ['-e', 'trace=connect,sendto,sendmsg,sendmmsg', '-e', 'signal=none'];
  const { stdout } = await run('bwrap', [...NAMESPACE, ...strace, ...calls, 'sh', '-ec', script], {
    ...ORDINARY_USER,
    cwd: at('user'),
    env: {
      HOME: at('user'),
      PATH: `${at('root/opt/sallyport')}:/usr/bin:/bin`,
      APP: at('root/opt/sallyport'),
      DISPLAY: process.env.DISPLAY,
    },
  });
  const lines = fs.readFileSync(trace, 'utf8').split('\n');
  const isLookUp = (line) => /htons\(53\)|systemd\/resolve/.test(line);
  const leaves = (line) => /sa_family=AF_INET/.test(line) && !/"(127\.0\.0\.1|::1)"/.test(line);
  return { stdout, lines, attempts: lines.filter((line) => isLookUp(line) || leaves(line)) };
}

const MAIN_JOB = `
  echo 'a passphrase of my own' > passphrase
  ada() { sallyport --user Ada --passphrase-file passphrase --json "$@"; }
  ada init --admin Ada > init.json
  sallyport-window > window.log 2>&1 &
  trap "kill $!" EXIT
  # The page asks for the workspace once it runs. From then on each command goes through the window.
  socket=.local/share/sallyport/attach/socket
  for _ in $(seq 600); do [ -S $socket ] || sleep 0.1; done
  [ -S $socket ] || { cat window.log >&2; exit 1; }
  ada call kb.create --input '{"name":"Ferries"}' > kb.json
  ada call source.import --yes --input \\
    '{"kb":"Ferries","path":"'$APP'/resources/app/out/main/sample"}' > import.json
  ada call model.add --yes --input '{"path":"../model.gguf"}' > model.json
  ada call agent.enable --yes > enable.json
  ada ask Ferries 'rename VesselName on Vessels to Name' > ask.json
  pick() { $APP/resources/node -p "const it = require('./ask.json'); $1"; }
  ada call approval.approve > approve.json \\
    --input "$(pick 'JSON.stringify({ id: it.action.id, digest: it.action.digest })')"
  ada register export "$(pick it.session)" --out register.json > export.json
  ada keys export --out keys > keys.json
  sallyport verify register.json --key keys/public.pem > verify.txt
  ada doctor --only install sandbox network log --publisher-key ../publisher.pem > doctor.json
  ada call ontology.query --input '{"kb":"Ferries","type":"Vessels"}'
  [ -S $socket ]
`;

describe.runIf(process.platform === 'linux')('the packaged app', () => {
  beforeAll(async () => {
    top = fs.mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
    fs.chmodSync(top, 0o755);
    for (const folder of ['dist', 'user']) fs.mkdirSync(at(folder));
    fs.chmodSync(at('user'), 0o777);
    fs.copyFileSync(await ensureStarterModel(), at('model.gguf'));
    fs.chmodSync(at('model.gguf'), 0o644);
    const { publicKey, privateKey } = generateKeyPairSync('ed25519');
    fs.writeFileSync(at('publisher.pem'), publicKey.export({ type: 'spki', format: 'pem' }));
    fs.writeFileSync(at('publisher.key'), privateKey.export({ type: 'pkcs8', format: 'pem' }));

    const options = ['--key', at('publisher.key'), '--out', at('dist')];
    await run(process.execPath, ['scripts/run.js', 'package', ...options], { cwd: ROOT });
    [deb] = fs.globSync(at('dist/release/*.deb'));
    await run('dpkg-deb', ['--extract', deb, at('root')]);
  });
  afterAll(() => fs.rmSync(top, { recursive: true }));

  test('is signed, small enough, and says what is in it', async () => {
    const args = ['release', 'verify', at('dist/release'), '--key', at('publisher.pem'), '--json'];
    const { stdout } = await run(at('root/opt/sallyport/sallyport'), args);
    expect(JSON.parse(stdout).verified).toBe(true);
    for (const installer of [deb, deb.replace(/deb$/, 'tar.gz')]) {
      expect(fs.statSync(installer).size).toBeLessThan(200e6);
    }
    expect(fs.statSync(at('root/opt/sallyport/chrome-sandbox')).mode & 0o7777).toBe(0o4755);

    const { components } = JSON.parse(fs.readFileSync(at('dist/release/sbom.cdx.json'), 'utf8'));
    const names = components.map(({ name }) => name);
    const some = ['electron', 'node', 'better-sqlite3', 'node-llama-cpp', 'react', 'zod'];
    expect(names).toEqual(expect.arrayContaining(some));
    expect(names.filter((name) => /cuda|vulkan|vitest/.test(name))).toEqual([]);
  });

  test('depends on every system library that Node and its addons link', async () => {
    const app = at('root/opt/sallyport/resources');
    const binaries = [`${app}/node`, ...fs.globSync(`${app}/app/**/*.{node,so}`)];
    const { stdout: headers } = await run('objdump', ['-p', ...binaries]);
    const included = new Set(binaries.map((file) => path.basename(file)));
    const linked = new Set(headers.match(/(?<=NEEDED +)\S+/g)).difference(included);
    const { stdout: owners } = await run('dpkg-query', [
      '--search',
      ...[...linked].map((name) => `/*-linux-gnu/${name}`),
    ]);
    const { stdout: depends } = await run('dpkg-deb', ['--field', deb, 'Depends']);
    // libc6 itself depends on libgcc-s1.
    const named = [...depends.split(/[\s,]+/), 'libgcc-s1'];
    expect(linked).toContain('libc.so.6');
    expect(named).toEqual(expect.arrayContaining(owners.match(/^[^:]+/gm)));
  });

  test.runIf(canIsolate)('does the main job, with no look-up or call past loopback', async () => {
    const { stdout, lines, attempts } = await traced(MAIN_JOB);
    expect(JSON.parse(stdout).result.rows[0]).toHaveProperty('Name', 'Tessel Maid');
    expect(lines.some((line) => line.includes('attach/socket'))).toBe(true);
    expect(attempts).toEqual([]);

    const { findings } = JSON.parse(fs.readFileSync(at('user/doctor.json'), 'utf8')).acceptance;
    const passed = Object.keys(findings).filter((check) => findings[check].status === 'passed');
    expect(passed).toEqual(['install', 'sandbox', 'network', 'log']);
  });

  test.runIf(canIsolate)('that check does catch a process that tries', async () => {
    // Its own server, on another address than the one that is allowed.
    const fixture = `const server = net.createServer().listen(0, '127.0.0.2', () =>
      net.connect(server.address().port, '127.0.0.2', process.exit))`;
    const { attempts } = await traced(`$APP/resources/node -e "${fixture}"`);
    expect(attempts).toEqual([expect.stringMatching(/connect\(.*127\.0\.0\.2/)]);
  });
});
