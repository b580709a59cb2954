import { z } from 'zod';
import { invalidAt, parseYamlFile, type TextFile } from '../world/yaml-file.ts';

const scopes = z.union([z.string(), z.array(z.string())]).optional();

/** A token endpoint's answer, or a Slack app's manifest. Nothing else in it is read. */
const grant = z.object({
  scope: scopes,
  scopes,
  authed_user: z.object({ scope: scopes }).optional(),
  oauth_config: z.object({ scopes: z.record(z.string(), scopes) }).optional(),
});

function listsIn(file: TextFile): (string | string[] | undefined)[] {
  const header = /^[<\t ]*x-oauth-scopes:(.*)$/im.exec(file.text);
  if (header) return [header[1]];
  const { value } = parseYamlFile(file);
  const plain = scopes.safeParse(value);
  if (plain.success) return [plain.data];
  const { scope, scopes: list, authed_user, oauth_config } = grant.safeParse(value).data ?? {};
  return [scope, list, authed_user?.scope, ...Object.values(oauth_config?.scopes ?? {})];
}

/** The scopes in a saved response header, token answer, app manifest, or plain list. */
export function grantedScopes(file: TextFile): string[] {
  const lists = listsIn(file).filter((list) => list !== undefined);
  if (lists.length === 0) {
    const expected = 'Expected an X-OAuth-Scopes header, a "scope" field, a manifest or a list.';
    throw invalidAt(file.name, `It names no scopes. ${expected}`);
  }
  const names = lists.flat().flatMap((list) => list.split(/[\s,]+/).filter(Boolean));
  // What is no scope may be a token, so it is never repeated.
  if (names.every((name) => /^[a-z_.:-]{1,100}$/.test(name))) return names;
  throw invalidAt(file.name, 'Its list holds something that is not the name of a scope.');
}
