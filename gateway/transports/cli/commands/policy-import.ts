import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { IMPORTERS, worldText } from '../../../app/policy-tools.ts';
import { parseInput, SallyportError } from '../../../contract/errors.ts';
import { plainName } from '../../../contract/names.ts';
import { listText } from '../check-text.ts';
import { EXIT, printJson, warn, write } from '../output.ts';
import { readNamedFile, writeNewFile } from '../policy-files.ts';
import type { GlobalOptions } from '../program.ts';

interface Options extends GlobalOptions {
  system?: string;
  out?: string;
}

/** A folder stands for its YAML and JSON files. Anything else is left for the reader to judge. */
async function filesAt(location: string): Promise<string[]> {
  const names = await readdir(location).catch(() => undefined);
  if (!names) return [location];
  const files = names.filter((name) => /\.(ya?ml|json)$/i.test(name)).sort();
  if (files.length > 0) return files.map((name) => path.join(location, name));
  throw new SallyportError('unreadable_file', `${location} holds no YAML or JSON file.`);
}

export async function run(options: Options, kind: string, ...locations: string[]): Promise<number> {
  const importer = IMPORTERS[kind as keyof typeof IMPORTERS];
  const system = parseInput(plainName, options.system ?? importer.system, '--system');
  const names = (await Promise.all(locations.map(filesAt))).flat();
  const world = importer.run(await Promise.all(names.map(readNamedFile)), system);
  const text = worldText(world);
  if (options.out !== undefined) await writeNewFile(options.out, text);
  if (options.json) printJson(world);
  else if (options.out === undefined) write(text);

  for (const list of listText('Not understood:', world.unknown)) warn(list);
  return world.unknown.length === 0 ? EXIT.done : EXIT.failed;
}
