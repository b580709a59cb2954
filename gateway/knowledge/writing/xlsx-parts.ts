const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const CONTENT_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
const MOST_SHEET_NAME_CHARS = 31;

export const SPREADSHEET_XMLNS = `${SCHEMAS}/spreadsheetml/2006/main`;
export const SHEET_PATH = 'xl/worksheets/sheet1.xml';
/** Positions in `cellXfs` below. */
export const STYLE = { text: 1, header: 2, date: 3, datetime: 4 } as const;

const STYLES = `<styleSheet xmlns="${SPREADSHEET_XMLNS}">
<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/><numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0"/></cellStyleXfs>
<cellXfs count="5">
<xf numFmtId="0" fontId="0" xfId="0"/>
<xf numFmtId="49" fontId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="49" fontId="1" xfId="0" applyNumberFormat="1" applyFont="1"/>
<xf numFmtId="164" fontId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" xfId="0" applyNumberFormat="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;

/** What XML cannot hold is written `_xHHHH_`, and so is an underscore that would look like that. */
export function escapeXml(text: string): string {
  return text.replace(
    /[&<>"]|(?![\t\n])[\p{Cc}\ufffe\uffff]|_(?=x[\da-fA-F]{4}_)/gu,
    (character) => {
      const code = character.charCodeAt(0);
      if ('&<>"'.includes(character)) return `&#${code};`;
      return `_x${code.toString(16).toUpperCase().padStart(4, '0')}_`;
    },
  );
}

function relationships(targets: Record<string, string>): string {
  const entries = Object.entries(targets).map(
    ([type, target]) =>
      `<Relationship Id="${type}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${entries.join('')}</Relationships>`;
}

/** Everything in a workbook but its one sheet (ECMA-376, parts 1 and 2). */
export function packageParts(tableName: string): Record<string, string> {
  const allowed = tableName.replace(/[\\/?*[\]:'\p{C}]/gu, ' ');
  const sheetName = allowed.slice(0, MOST_SHEET_NAME_CHARS).toWellFormed().trim() || 'Data';
  return {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="${CONTENT_TYPE}.sheet.main+xml"/>
<Override PartName="/xl/styles.xml" ContentType="${CONTENT_TYPE}.styles+xml"/>
<Override PartName="/${SHEET_PATH}" ContentType="${CONTENT_TYPE}.worksheet+xml"/>
</Types>`,
    '_rels/.rels': relationships({ officeDocument: 'xl/workbook.xml' }),
    'xl/_rels/workbook.xml.rels': relationships({
      worksheet: 'worksheets/sheet1.xml',
      styles: 'styles.xml',
    }),
    'xl/workbook.xml': `<workbook xmlns="${SPREADSHEET_XMLNS}" xmlns:r="${RELATIONSHIPS}">
<bookViews><workbookView/></bookViews>
<sheets><sheet name="${escapeXml(sheetName)}" sheetId="1" r:id="worksheet"/></sheets>
</workbook>`,
    'xl/styles.xml': STYLES,
  };
}
