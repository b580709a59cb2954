import { z } from 'zod';
import { isJsonObject } from '../../contract/json.ts';
import { plainName } from '../../contract/names.ts';
import type { World } from '../../contract/world.ts';
import { parseAt, parseYamlFile, type TextFile } from '../world/yaml-file.ts';
import { emptyWorld } from './imported.ts';

const toolList = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });
const tool = z.object({
  name: z.string().min(1),
  description: z.string().optional(),
  annotations: z.record(z.string(), z.unknown()).default({}),
});

/**
 * Saved answers to `tools/list`. A server can say anything of itself, so all of it goes under
 * `advertised`, which the search never reads.
 */
export function importMcp(files: readonly TextFile[], system: string): World {
  const world = emptyWorld();
  for (const [index, file] of files.entries()) {
    const yaml = parseYamlFile(file);
    const isEnvelope = isJsonObject(yaml.value) && 'result' in yaml.value;
    const { tools, nextCursor } = isEnvelope
      ? parseAt(z.object({ result: toolList }), yaml).result
      : parseAt(toolList, yaml);
    const doubt = (path: PropertyKey[], what: string) =>
      world.unknown.push(`${yaml.placeOf(isEnvelope ? ['result', ...path] : path)}: ${what}`);

    for (const [at, given] of tools.entries()) {
      const { data } = tool.safeParse(given);
      const name = `${system}.${data?.name}`;
      if (!data || !plainName.safeParse(name).success) {
        doubt(['tools', at], 'a tool whose name or description cannot be read');
      } else if (name in world.advertised) {
        doubt(['tools', at], `a second tool named ${data.name}`);
      } else {
        const hints = Object.entries(data.annotations)
          .filter(([hint, value]) => /^\w{1,50}Hint$/.test(hint) && typeof value === 'boolean')
          .map(([hint, value]) => `${hint}=${String(value)}`);
        world.advertised[name] = { description: data.description, hints };
      }
    }
    if (nextCursor && index === files.length - 1) doubt(['nextCursor'], 'the pages after this one');
  }
  return world;
}
