import { useLayoutEffect, useRef, useState } from 'react';

/** Chromium cannot lay out more than about 33 million device pixels, which zoom divides. */
const TALLEST_PX = 6_000_000;
const SPARE_ROWS = 6;

/**
 * Where the rows of a long table lie. Past `TALLEST_PX`, one pixel of scrolling stands for
 * several, and the rows are shifted to stay in view.
 */
export function rowWindow(total: number, rowPx: number, viewPx: number, scrollTop: number) {
  const fullPx = total * rowPx;
  const heightPx = Math.min(fullPx, TALLEST_PX);
  const scale = fullPx > heightPx ? (fullPx - viewPx) / (heightPx - viewPx) : 1;
  const topPx = Math.min(scrollTop * scale, Math.max(0, fullPx - viewPx));
  return {
    heightPx,
    scale,
    topPx,
    shiftPx: topPx / scale - topPx,
    first: Math.max(0, Math.floor(topPx / rowPx) - SPARE_ROWS),
    last: Math.min(total - 1, Math.floor((topPx + viewPx) / rowPx) + SPARE_ROWS),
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

/** How many rows a key moves the selection, if it is one that does. */
export function rowsMovedBy(key: string, total: number, rowsInView: number): number | undefined {
  const page = Math.floor(rowsInView);
  return { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -total, End: total }[
    key
  ];
}

/** What a scrolling box shows, below a header that sticks to its top. */
export function useViewport(headerPx = 0) {
  const ref = useRef<HTMLDivElement>(null);
  const [view, setView] = useState({ top: 0, left: 0, width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () => {
      const { scrollTop, scrollLeft, clientWidth, clientHeight } = element;
      setView({
        top: scrollTop,
        left: scrollLeft,
        width: clientWidth,
        height: Math.max(0, clientHeight - headerPx),
      });
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener('scroll', measure, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', measure);
    };
  }, [headerPx]);
  return { ref, view };
}
