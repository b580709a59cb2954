/** The verify screen, in the app's window or in a browser. */
export function verifierOn(page) {
  return {
    verdict: page.locator('.verify-report > .callout').first(),
    async choose(name: string, ...files: string[]) {
      const chooser = page.waitForEvent('filechooser');
      await page.getByRole('button', { name, exact: true }).click();
      await (await chooser).setFiles(files);
    },
  };
}
