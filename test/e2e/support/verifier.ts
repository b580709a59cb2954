/** The verify screen, in the app's window or in a browser. */
export function verifierOn(page) {
  return {
    verdict: page.locator('.verify-report > .callout').first(),
    async drop(file: string) {
      const zone = page.locator('.verify-drop');
      await zone.scrollIntoViewIfNeeded();
      const { x, y } = await zone.boundingBox();
      const devtools = await page.context().newCDPSession(page);
      const data = { items: [], files: [file], dragOperationsMask: 1 };
      for (const type of ['dragEnter', 'dragOver', 'drop']) {
        await devtools.send('Input.dispatchDragEvent', { type, x: x + 20, y: y + 20, data });
      }
    },
    async choose(name: string, ...files: string[]) {
      const chooser = page.waitForEvent('filechooser');
      await page.getByRole('button', { name, exact: true }).click();
      await (await chooser).setFiles(files);
    },
  };
}
