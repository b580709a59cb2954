import path from 'node:path';
import { catalog } from '../../contract/catalog.ts';
import { SallyportError } from '../../contract/errors.ts';
import { isJsonObject, type JsonObject } from '../../contract/json.ts';
import { GATE_LIMITS } from '../../contract/limits.ts';
import { parseStrictJson } from '../../formats/strict-json.ts';
import { readSecret } from './secret.ts';
import { readTextFile } from '../../app/text-file.ts';

/** The input of `call`, as typed, made ready for a gateway that may run in another folder. */
export async function callInput(
  operation: string,
  { input = '{}', inputFile }: { input?: string; inputFile?: string },
): Promise<JsonObject> {
  const text = inputFile ? await readTextFile(inputFile, GATE_LIMITS.bodyBytes) : input;
  const value = parseStrictJson(text, 'The input');
  if (!isJsonObject(value)) {
    throw new SallyportError('invalid_input', 'The input must be a JSON object, such as {}.');
  }
  await complete(operation, value);
  return value;
}

async function complete(name: string, input: JsonObject): Promise<void> {
  const operation = catalog.get(name);
  for (const key of operation?.paths ?? []) {
    const given = input[key];
    // An empty path is a mistake, and must not come to mean this whole folder.
    if (typeof given === 'string' && given !== '') input[key] = path.resolve(given);
  }
  for (const key of operation?.secrets ?? []) {
    const label = `${key} for ${name}`;
    input[key] ??= await readSecret({ label, option: '--input-file', isNew: key === 'passphrase' });
  }
  if (operation?.kind !== 'plan' || !Array.isArray(input.steps)) return;
  for (const step of input.steps.filter(isJsonObject)) {
    if (typeof step.operation !== 'string' || !isJsonObject(step.input)) continue;
    await complete(step.operation, step.input);
  }
}
