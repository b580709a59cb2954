import { strToU8, zipSync } from 'fflate';
import { packageParts } from '../../../gateway/knowledge/writing/xlsx-parts.ts';

const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

function zip(parts) {
  return zipSync(
    Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])),
  );
}

/** A cell is text, a number, or `{xml, attributes}`. Style 3 is a date and style 4 a time. */
export function buildXlsx(sheets, changeParts = (parts) => parts) {
  const parts = packageParts('x');
  const names = Object.keys(sheets);
  for (const [index, name] of names.entries()) {
    const rows = sheets[name].map((row, at) => {
      const cells = row.map((cell, column) => {
        const address = cell?.address ?? `${'ABCDEFGH'[column]}${at + 1}`;
        if (typeof cell === 'number') return `<c r="${address}"><v>${cell}</v></c>`;
        if (typeof cell === 'string')
          return `<c r="${address}" t="inlineStr"><is><t>${cell}</t></is></c>`;
        return cell ? `<c r="${address}" ${cell.attributes ?? ''}>${cell.xml}</c>` : '';
      });
      return `<row r="${at + 1}">${cells.join('')}</row>`;
    });
    parts[`xl/worksheets/sheet${index}.xml`] =
      `<worksheet><sheetData>${rows.join('')}</sheetData></worksheet>`;
  }
  const listed = names.map((name, index) => `<sheet name="${name}" r:id="s${index}"/>`);
  const linked = names.map(
    (_name, index) =>
      `<Relationship Id="s${index}" Type="${RELATIONSHIPS}/worksheet" Target="worksheets/sheet${index}.xml"/>`,
  );
  const rels = 'xl/_rels/workbook.xml.rels';
  parts['xl/workbook.xml'] = parts['xl/workbook.xml'].replace(/<sheet .*\/>/, listed.join(''));
  parts[rels] = parts[rels].replace(/<Relationship [^>]*>/, linked.join(''));
  return zip(changeParts(parts));
}

export function buildDocx(paragraphs) {
  const body = paragraphs.map(
    ([style, text]) =>
      `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`,
  );
  const xmlns = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
  return zip({
    'word/document.xml': `<w:document xmlns:w="${xmlns}"><w:body>${body.join('')}</w:body></w:document>`,
  });
}

/** One line of text a page. `field` fills a form field on the first page. */
export function buildPdf(pages, { locked = false, field = '' } = {}) {
  const font = '<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>';
  const objects = [
    `<</Type/Catalog/Pages 2 0 R${field && '/AcroForm<</Fields[4 0 R]>>'}>>`,
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_text, at) => `${5 + 2 * at} 0 R`).join(' ')}]>>`,
    `<</Filter/Standard/V 1/R 2/P -4/O<${'ab'.repeat(32)}>/U<${'cd'.repeat(32)}>>>`,
    `<</Type/Annot/Subtype/Widget/FT/Tx/T(Applicant)/V(${field})/Rect[0 0 9 9]/P 5 0 R>>`,
    ...pages.flatMap((text, at) => {
      const stream = `BT /F 12 Tf 20 700 Td (${text}) Tj ET`;
      const annotations = field && at === 0 ? '/Annots[4 0 R]' : '';
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources${font}/Contents ${6 + 2 * at} 0 R${annotations}>>`,
        `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let pdf = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(pdf.length).padStart(10, '0')} 00000 n \n`;
    pdf += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const lock = locked ? '/Encrypt 3 0 R/ID[<00><00>]' : '';
  return `${pdf}${table}trailer\n<</Size ${objects.length + 1}/Root 1 0 R${lock}>>\nstartxref\n${pdf.length}\n%%EOF`;
}
