import { isJsonObject } from '../../contract/json.ts';
import { entryOf } from '../world/read-world.ts';
import type { WorkflowJob } from './workflow-file.ts';

const FROM_MATRIX = /^\$\{\{\s*matrix\.([\w.-]+)\s*\}\}$/;

/** The member of an object, or of each object in a list. */
function membersOf(value: unknown, key: string): unknown[] {
  return [value].flat().flatMap((item) => (isJsonObject(item) ? (entryOf(item, key) ?? []) : []));
}

/** Every label that a job may run on. One that cannot be worked out is left as it is written. */
export function runnerLabels(job: WorkflowJob): string[] {
  const matrix = membersOf(job.strategy, 'matrix');
  const rows = [...matrix, ...membersOf(matrix, 'include')];
  return [job['runs-on'] ?? []].flat().flatMap((label: unknown) => {
    const path = typeof label === 'string' && FROM_MATRIX.exec(label)?.[1]?.split('.');
    const values = path ? path.reduce(membersOf, rows) : [];
    return (values.length > 0 ? values : [label]).map((value) =>
      typeof value === 'string' ? value : JSON.stringify(value),
    );
  });
}
