export const ROW_PX = 30;
const KEY_ICON_PX = 18;

/** Gives each column a place and a width that suits its name and its first values. */
export function layOutColumns<Column extends { name: string }>(
  columns: Column[],
  sample: Record<string, unknown>[],
  keys: string[],
) {
  let rightPx = 0;
  return columns.map((column, index) => {
    const lengths = sample.map((row) => JSON.stringify(row[column.name] ?? '').length);
    const headerPx = column.name.length * 7.5 + 52 + (keys.includes(column.name) ? KEY_ICON_PX : 0);
    const wantedPx = Math.max(headerPx, Math.max(0, ...lengths) * 7.8 + 16);
    const widthPx = Math.round(Math.min(360, Math.max(88, wantedPx)));
    rightPx += widthPx;
    return { ...column, index, widthPx, leftPx: rightPx - widthPx };
  });
}

export type GridColumn = ReturnType<typeof layOutColumns<{ name: string; type: string }>>[number];
