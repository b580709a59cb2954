import type { JsonObject } from '../../contract/json.ts';
import type { CardFile, CardTable, ImportDetail } from '../../contract/knowledge/sources.ts';
import { indent, inline } from './output.ts';
import { aligned } from './table.ts';

function tableText({ type, mode, rows, columns }: CardTable): string {
  const lines = columns.map(({ name, type, visibility, special, freeText, trusted, reason }) => {
    const notes = [special && 'special category', freeText && 'free text', trusted && 'trusted'];
    const seen = `${special ? 'hidden' : visibility} for agents`;
    return [inline(name), type, seen, inline([...notes, reason].filter(Boolean).join('; '))];
  });
  return `${inline(type)}: ${rows} rows${mode ? `, to ${mode}` : ''}\n${indent(aligned(lines))}`;
}

function fileText({ file, reason, readers, trusted, passages, notes, tables }: CardFile): string {
  const facts = [
    reason ? `refused: ${reason}` : `read by ${readers.join(', ') || 'everyone'}`,
    passages !== undefined && `${passages} passages`,
    trusted && 'trusted',
  ];
  const heading = inline(`${file} (${facts.filter(Boolean).join('; ')})`);
  return [heading, ...[...notes.map(inline), ...tables.map(tableText)].map(indent)].join('\n');
}

/** An import's files and columns. Approving its card is what lets agents see those columns. */
export function importText(detail: JsonObject | undefined): string {
  const { files = [] }: Partial<ImportDetail> = detail ?? {};
  return files.map(fileText).join('\n');
}
