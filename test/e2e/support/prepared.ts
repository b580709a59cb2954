import { afterAll, onTestFinished } from 'vitest';
import { connect } from '../../../gateway/transports/connect.ts';
import { SAMPLE } from '../../../gateway/transports/sample-knowledgebase.ts';
import { ADMIN, APPROVER, openTestWorkspace } from '../../support/workspace.ts';
import { expect, openWindow } from './window.ts';

export const kb = SAMPLE.kb;

export function rename(type: string, property: string, to: string) {
  return { kb, changes: [{ kind: 'rename_property', type, property, to }] };
}

/**
 * The window, signed in, on a workspace that holds the sample. `prepare` runs first. The window then
 * owns the workspace, and `workspace` calls it from outside, as an agent or a script would.
 */
export async function openPrepared({
  prepare = async () => {},
  as = ADMIN,
  sample = true,
  window = {},
  onEnd = onTestFinished,
  ...options
} = {}) {
  const workspace = await openTestWorkspace(options);
  if (sample) {
    await workspace.run('kb.create', { name: kb });
    await workspace.run('source.import', { kb, path: SAMPLE.folder });
  }
  await prepare(workspace);
  await workspace.gateway.close();

  const w = await openWindow(workspace.folder, window);
  onEnd(async () => {
    await workspace.gateway.close();
    await w.close().finally(workspace.close);
  });
  await w.signIn(as);
  await expect(w.page.getByRole('navigation')).toBeVisible();
  workspace.gateway = await connect(workspace.home, { share: false });
  workspace.token = (await workspace.gateway.login(ADMIN)).token;
  if (workspace.approver !== workspace) workspace.approver = await workspace.signIn(APPROVER);
  return { w, workspace };
}

/**
 * One window for several tests of a file, since a launch costs seconds. Each test finds it as the
 * last one left it, and goes to its own screen.
 */
export function sharePrepared(options = {}) {
  let opening;
  let close;
  afterAll(() => close?.());
  return async () => {
    const shared = await (opening ??= openPrepared({ ...options, onEnd: (end) => (close = end) }));
    onTestFinished(() => expect(shared.w.problems.splice(0)).toEqual([]));
    return shared;
  };
}

export async function propertiesOf(workspace, type: string, branch?: string) {
  const { types } = await workspace.run('ontology.get', { kb, type, ...(branch && { branch }) });
  return types[0].properties.map(({ name }) => name);
}
