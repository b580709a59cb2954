import { SALT_CHARS } from '../formats/commitment.ts';
import type { Attached } from './attachments.ts';
import type { EventRow } from './stored-events.ts';

/** An entry in RFC 8785 form, put together from parts that are stored in that form already. */
export function entryText(row: EventRow, attached?: Attached): string {
  if (row.body === null) return leafText(row);
  let text = `{"event":${row.body},"leaf":"${row.leaf}"`;
  if (attached?.manifest) text += `,"manifest":${attached.manifest}`;
  if (row.names !== null) text += `,"names":${row.names}`;
  if (attached?.released) text += `,"released":${attached.released}`;
  if (row.names !== null) text += `,"salt":"${row.salts?.slice(0, SALT_CHARS)}"`;
  return `${text}}`;
}

export function leafText({ leaf }: EventRow): string {
  return `{"leaf":"${leaf}"}`;
}
