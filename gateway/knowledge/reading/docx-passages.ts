import mammoth from 'mammoth';
import { READING_LIMITS } from '../../contract/limits.ts';
import type { Passage } from './content.ts';
import { htmlPassages } from './html-passages.ts';
import { openOfficeArchive } from './office-archive.ts';
import { damaged } from './refusal.ts';

export async function docxPassages(buffer: Buffer): Promise<Passage[]> {
  await openOfficeArchive(buffer, 'DOCX', READING_LIMITS.markupBytes);
  const options = {
    // Keeps each picture's description, and never unpacks the picture.
    convertImage: mammoth.images.imgElement(() => Promise.resolve({ src: '' })),
    externalFileAccess: false,
    includeEmbeddedStyleMap: false,
    styleMap: ["p[style-name='Title'] => h1:fresh"],
  };
  const { value } = await mammoth.convertToHtml({ buffer }, options).catch((error: unknown) => {
    throw damaged('DOCX', error);
  });
  return htmlPassages(value);
}
