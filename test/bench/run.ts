import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';

/** One target. `ratio` is how many times better ours is than the peer, and null with no peer. */
export interface BenchRow {
  name: string;
  ours: number;
  peer: number | null;
  unit: string;
  ratio: number | null;
  /** In words, such as `at least 2x` or `under 5 ms`. */
  target: string;
  met: boolean;
}

const AREAS = ['gate', 'knowledge', 'agent', 'evidence', 'mcp', 'window', 'policy'];

function usage(): never {
  const files = readdirSync(import.meta.dirname);
  const areas = AREAS.filter((area) => files.includes(`${area}.ts`));
  console.error(`Usage: npm run -s bench -- AREA [--json], where AREA is ${areas.join(', ')}.`);
  process.exit(2);
}

function rounded(value: number | null): number | string {
  return value === null ? '' : Number(value.toPrecision(3));
}

async function main(): Promise<void> {
  // Not strict, so that an area can read options of its own.
  const { values, positionals } = parseArgs({
    options: { json: { type: 'boolean' } },
    strict: false,
  });
  const [area = ''] = positionals;
  if (!readdirSync(import.meta.dirname).includes(`${area}.ts`) || area === 'run') usage();

  // Whatever a benchmark or its peer logs must stay out of the one value on stdout.
  const print = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const { run } = await import(`./${area}.ts`);
  const results: BenchRow[] = await run();
  process.stdout.write = print;

  if (values.json) {
    console.log(JSON.stringify({ results }));
    return;
  }
  const rows = results.map(({ name, ours, peer, ratio, ...rest }) => [
    name,
    { ours: rounded(ours), peer: rounded(peer), ratio: rounded(ratio), ...rest },
  ]);
  console.table(Object.fromEntries(rows));
}

if (import.meta.main) await main();
