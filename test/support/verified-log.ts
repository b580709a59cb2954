import { randomUUID } from 'node:crypto';
import path from 'node:path';

export async function verifiedLog(workspace) {
  await workspace.run('audit.export', {
    path: path.join(workspace.folder, `${randomUUID()}.jsonl`),
  });
}
