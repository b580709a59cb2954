import { homedir } from 'node:os';
import path from 'node:path';
import { readTextFile } from '../../app/text-file.ts';
import { catalog } from '../../contract/catalog.ts';
import { SallyportError } from '../../contract/errors.ts';
import { isJsonObject, type JsonObject } from '../../contract/json.ts';
import { GATE_LIMITS } from '../../contract/limits.ts';
import { parseStrictJson } from '../../formats/strict-json.ts';
import type { Client } from '../client.ts';
import { readSecret } from './secret.ts';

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

function resolvePaths(values: JsonObject, keys: readonly string[]): void {
  for (const key of keys) {
    const given = values[key];
    // An empty path is a mistake, and must not come to mean this whole folder.
    if (typeof given !== 'string' || given === '') continue;
    // The shell leaves a `~` inside JSON as it is.
    values[key] = given.startsWith('~/')
      ? path.join(homedir(), given.slice(2))
      : path.resolve(given);
  }
}

/** Only the saved workflow says which of a run's arguments are paths. */
export async function resolveWorkflowPaths(client: Client, input: JsonObject): Promise<void> {
  const { kb, name, arguments: given } = input;
  if (typeof kb !== 'string' || !isJsonObject(given)) return;
  // Whatever keeps the list from being read, the run itself will report.
  const listed = await client.call('workflow.list', { kb }).catch(() => undefined);
  const { parameters = [] } = listed?.workflows.find((one) => one.name === name) ?? {};
  resolvePaths(
    given,
    parameters.flatMap((one) => (one.type === 'path' ? one.name : [])),
  );
}

async function complete(name: string, input: JsonObject): Promise<void> {
  const operation = catalog.get(name);
  resolvePaths(input, operation?.paths ?? []);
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
