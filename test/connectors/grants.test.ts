import path from 'node:path';
import { expect, test } from 'vitest';
import { openWorkshop, PACKAGES } from './workshop.ts';

test("a connector may write no program's folder, and no grant lies inside a writable one", async () => {
  const workspace = await openWorkshop();
  const add = (connector, grants) =>
    workspace.run('connector.add', { connector, command: ['true'], ...grants });
  for (const folder of [PACKAGES, path.dirname(process.execPath), '/usr/local']) {
    await expect(add('greedy', { writable: [folder] })).rejects.toThrow(/holds programs/);
  }
  const inner = path.dirname(workspace.file('outer/inner/file', ''));
  await add('outer', { writable: [path.dirname(inner)] });
  await expect(add('inner', { readable: [inner] })).rejects.toThrow(/Grant them apart/);
});
