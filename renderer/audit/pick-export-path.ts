import { pickPath } from '../gateway/files.ts';

/** Suggests a name with the time in it, since an export never replaces a file. */
export function pickExportPath(kind: 'log' | 'bundle'): Promise<string | undefined> {
  const time = new Date().toISOString().slice(0, 19).replaceAll(':', '');
  return pickPath({
    kind: 'new',
    title: `Export the ${kind}`,
    suggestedName: `sallyport-${kind}-${time}Z.jsonl`,
    filters: [{ name: 'JSON Lines', extensions: ['jsonl'] }],
  });
}
