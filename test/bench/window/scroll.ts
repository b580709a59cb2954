const WHEEL_TURNS = 40;
const JUMPS = [0.5, 0.13, 0.87, 1, 0.31, 0.66, 1, 0];

/**
 * The longest that the page kept a timer waiting during `work`. No task can have been longer, and
 * it also counts time that the page lost to other processes.
 */
export async function longestStallMs(page, work: () => Promise<void>): Promise<number> {
  const watch = await page.evaluateHandle(() => {
    const state = { longestMs: 0, lastMs: performance.now(), timer: 0 };
    state.timer = setInterval(() => {
      const nowMs = performance.now();
      state.longestMs = Math.max(state.longestMs, nowMs - state.lastMs);
      state.lastMs = nowMs;
    }, 4);
    return state;
  });
  await work();
  return watch.evaluate((state) => {
    clearInterval(state.timer);
    return state.longestMs;
  });
}

/** Turns the wheel, then drags the scrollbar about. */
export async function scrollAbout(page, list): Promise<void> {
  const { x, y } = await list.boundingBox();
  await page.mouse.move(x + 60, y + 100);
  for (let turn = 0; turn < WHEEL_TURNS; turn++) await page.mouse.wheel(0, 360);
  if ((await list.evaluate((box) => box.scrollTop)) === 0)
    throw new Error('The list did not scroll.');
  for (const fraction of JUMPS) {
    await list.evaluate((box, fraction) => (box.scrollTop = fraction * box.scrollHeight), fraction);
    await page.waitForTimeout(150);
  }
}

/** For a list that reads more as its end comes into view. Goes on until it holds `rows`. */
export async function scrollToRow(list, rows: number): Promise<void> {
  await list.evaluate(async (box, rows) => {
    const deadline = performance.now() + 100_000;
    while (Number(box.querySelector('[aria-setsize]')?.ariaSetSize ?? 0) < rows) {
      if (performance.now() > deadline) throw new Error(`The list never reached ${rows} rows.`);
      box.scrollTop = box.scrollHeight;
      await new Promise(requestAnimationFrame);
    }
  }, rows);
}
