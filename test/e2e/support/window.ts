import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import axe from 'axe-core';
import { _electron } from 'playwright';
import { expect as hastyExpect } from 'playwright/test';
import { electronSwitches, ensureElectron } from '../../../scripts/setup/electron-runtime.ts';

/** Long enough for a busy machine. A test that passes never waits this long. */
const PATIENCE_MS = 30_000;
export const expect = hastyExpect.configure({ timeout: PATIENCE_MS });

const ROOT = path.resolve(import.meta.dirname, '../../..');
/** Set this to a folder to get a picture of each screen that a test looks at, in both themes. */
const SCREENSHOTS = process.env.SALLYPORT_SCREENSHOTS;
/** The themes differ only in their colours, so the other rules are run in one of them. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];
export const SLOW = { timeout: 120_000 };

export function launchOptions(folder: string, env = {}) {
  const inherited = { ...process.env };
  // An editor's terminal sets this, and Electron would then open no window.
  delete inherited.ELECTRON_RUN_AS_NODE;
  return {
    executablePath: ensureElectron().executable,
    args: [...electronSwitches(), ROOT, '--home', path.join(folder, 'home')],
    env: { ...inherited, XDG_CONFIG_HOME: path.join(folder, 'config'), ...env },
  };
}

/** The real app, on the workspace in `folder`/home. */
export async function openWindow(folder: string, { env = {}, size = [1280, 720] } = {}) {
  const app = await _electron.launch({ ...launchOptions(folder, env), colorScheme: null });
  const page = await app.firstWindow();
  page.setDefaultTimeout(PATIENCE_MS);
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  let native;
  // A call that interrupts the main process while it loads the gateway can be garbage collected.
  await expect(async () => {
    native = await app.browserWindow(page);
    if (size) await native.evaluate((window, sides) => window.setContentSize(...sides), size);
  }).toPass({ timeout: PATIENCE_MS });

  const button = (name, within = page) =>
    within.getByRole('button', { name, exact: typeof name === 'string' });
  const menu = (id: string) =>
    app.evaluate(({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).click(), id);
  const dialog = (name) => page.getByRole('dialog', { name });
  const card = dialog('Review a change');

  async function fill(values: Record<string, string>) {
    for (const [label, value] of Object.entries(values)) {
      await page.getByLabel(label, { exact: true }).last().fill(value);
    }
  }

  async function seriousViolations(runOnly?: string[]) {
    if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
    const { violations } = await page.evaluate(
      (runOnly) =>
        // react-aria keeps an announcement of a busy button for a while after the button has gone.
        window.axe.run(
          { exclude: ['[data-live-announcer]'] },
          { resultTypes: ['violations'], preload: false, ...(runOnly && { runOnly }) },
        ),
      runOnly,
    );
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  }

  return {
    app,
    page,
    native,
    problems,
    button,
    menu,
    dialog,
    card,
    fill,
    press: (name, within = page) => button(name, within).click(),
    alert: page.getByRole('alert'),
    goTo: (screen: string) =>
      page
        .getByRole('navigation')
        .getByRole('button', { name: new RegExp(`^${screen}`) })
        .click(),
    choose: (name: string) => page.getByRole('menuitem', { name }).click(),
    /** The input of a checkbox or radio button lies under its label. */
    tick: (label: string) =>
      page
        .locator('label')
        .getByText(new RegExp(`^${label}`))
        .click(),
    async select(label: string, option: string) {
      await page
        .getByRole('button', { name: new RegExp(`${label}$`) })
        .last()
        .click();
      await page.getByRole('option', { name: option, exact: true }).click();
    },

    /** Playwright cannot reach a native file dialog, so this answers the next one in its place. */
    answerFileDialog: (...paths: string[]) =>
      app.evaluate(({ dialog }, filePaths) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths });
        dialog.showSaveDialog = async () => ({ canceled: false, filePath: filePaths[0] });
      }, paths),

    async signIn({ name, passphrase }) {
      await fill({ Name: name, Passphrase: passphrase });
      await button('Sign in').click();
    },
    async approveCard() {
      await button(/^Approve( as|$)/, card).click(SLOW);
      await expect(card).toBeHidden(SLOW);
    },

    /** Has axe check what is on screen, in both themes. What it finds fails `close`. */
    async look(name: string) {
      await expect(page.locator('.state-loading, [role=row][aria-busy=true]')).toHaveCount(0);
      if (SCREENSHOTS) await page.waitForTimeout(700);
      for (const colorScheme of ['dark', 'light'] as const) {
        await page.emulateMedia({ colorScheme });
        if (SCREENSHOTS) {
          await page.waitForTimeout(150);
          mkdirSync(SCREENSHOTS, { recursive: true });
          // Playwright's own screenshot crops a zoomed page.
          await page.evaluate(
            () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
          );
          const picture = await native.evaluate(async (window) =>
            (await window.capturePage()).toPNG().toString('base64'),
          );
          writeFileSync(path.join(SCREENSHOTS, `${name}.${colorScheme}.png`), picture, 'base64');
        }
        const violations = await seriousViolations(
          colorScheme === 'dark' ? COLOUR_RULES : undefined,
        );
        problems.push(...violations.map((violation) => `${name}, ${colorScheme}: ${violation}`));
      }
    },

    async close() {
      await app.close();
      expect(problems).toEqual([]);
    },
  };
}
