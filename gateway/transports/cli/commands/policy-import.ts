import { filesAt, readNamedFile } from '../../../app/policy-files.ts';
import { IMPORTERS, worldText } from '../../../app/policy-tools.ts';
import { parseInput } from '../../../contract/errors.ts';
import { plainName } from '../../../contract/names.ts';
import { listText } from '../check-text.ts';
import { EXIT, printJson, warn, write } from '../output.ts';
import { saveNewFile } from '../save-file.ts';
import type { GlobalOptions } from '../program.ts';

interface Options extends GlobalOptions {
  system?: string;
  out?: string;
}

export async function run(options: Options, kind: string, ...locations: string[]): Promise<number> {
  const importer = IMPORTERS[kind as keyof typeof IMPORTERS];
  const system = parseInput(plainName, options.system ?? importer.system, '--system');
  const names = (await Promise.all(locations.map(filesAt))).flat();
  const world = importer.run(await Promise.all(names.map(readNamedFile)), system);
  const text = worldText(world);
  if (options.out !== undefined) await saveNewFile(options.out, text);
  if (options.json) printJson(world);
  else if (options.out === undefined) write(text);

  for (const list of listText('Not understood:', world.unknown)) warn(list);
  return world.unknown.length === 0 ? EXIT.done : EXIT.failed;
}
