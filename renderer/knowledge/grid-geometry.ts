export const ROW_PX = 30;
/** Chromium cannot lay out more than about 33 million device pixels, which zoom divides. */
const TALLEST_PX = 6_000_000;
const SPARE_ROWS = 6;

/**
 * Where the rows of a long table lie. Past `TALLEST_PX`, one pixel of scrolling stands for
 * several, and the rows are shifted to stay in view.
 */
export function rowWindow(total: number, viewPx: number, scrollTop: number) {
  const fullPx = total * ROW_PX;
  const heightPx = Math.min(fullPx, TALLEST_PX);
  const scale = fullPx > heightPx ? (fullPx - viewPx) / (heightPx - viewPx) : 1;
  const topPx = Math.min(scrollTop * scale, Math.max(0, fullPx - viewPx));
  return {
    heightPx,
    scale,
    topPx,
    shiftPx: topPx / scale - topPx,
    first: Math.max(0, Math.floor(topPx / ROW_PX) - SPARE_ROWS),
    last: Math.min(total - 1, Math.floor((topPx + viewPx) / ROW_PX) + SPARE_ROWS),
  };
}

/** The nearest scroll position at which the span from `startPx` to `endPx` is in view. */
export function scrolledTo(
  currentPx: number,
  viewPx: number,
  startPx: number,
  endPx: number,
): number {
  return Math.min(startPx, Math.max(currentPx, endPx - viewPx));
}

/** Gives each column a place and a width that suits its name and its first values. */
export function layOutColumns<Column extends { name: string }>(
  columns: Column[],
  sample: Record<string, unknown>[],
) {
  let rightPx = 0;
  return columns.map((column, index) => {
    const lengths = sample.map((row) => JSON.stringify(row[column.name] ?? '').length);
    const wantedPx = Math.max(column.name.length * 7.5 + 52, Math.max(0, ...lengths) * 7.8 + 16);
    const widthPx = Math.round(Math.min(360, Math.max(88, wantedPx)));
    rightPx += widthPx;
    return { ...column, index, widthPx, leftPx: rightPx - widthPx };
  });
}
