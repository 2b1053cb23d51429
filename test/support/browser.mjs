import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { findBrowser, launchBrowser, NO_BROWSER } from '../../scripts/find-browser.mjs';
import { folder, serve } from './sandbox.mjs';

let browser;
after(async () => (await browser)?.close());

/**
 * A test with a page. `open(args, options)` starts the app and loads it. Any console error fails the test,
 * but for those that it names with `expectError`. With no browser it is skipped, or under CI fails.
 */
export function browserTest(name, body) {
  test(name, { skip: !findBrowser() && !process.env.CI && NO_BROWSER }, async (t) => {
    browser ??= launchBrowser(folder());
    const context = await (await browser).newContext({ viewport: { width: 1360, height: 820 } });
    t.after(() => context.close());
    const page = await context.newPage();
    const errors = [];
    const expected = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    const open = async (args, { hash = '', ...options } = {}) => {
      const server = await serve(t, args, options);
      await page.goto(server.url + hash);
      return server;
    };
    await body({ t, page, open, expectError: (pattern) => expected.push(pattern) });
    assert.deepEqual(
      errors.filter((error) => !expected.some((pattern) => pattern.test(error))),
      [],
    );
  });
}

export const buttonNamed = (scope, name) => scope.getByRole('button', { name, exact: true });

export const tab = (page, name) => page.locator('.tabs').getByRole('link', { name }).click();

export const findingWith = (page, text) => page.locator('.finding').filter({ hasText: text });

/** Presses the open dialog's main button once its preview is there, and waits for the change to be made. */
export async function applyDialog(page) {
  await page.locator('dialog [type="submit"]').click();
  await page.locator('dialog').waitFor({ state: 'detached' });
}

/** Undoes the newest operation that can be, through the header. */
export async function undoNewest(page) {
  await page.locator('.store-header').getByRole('button', { name: 'Undo' }).click();
  await buttonNamed(page, 'Undo…').first().click();
  await applyDialog(page);
}
