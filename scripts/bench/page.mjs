// The steps that are timed in a real browser, from the click to the frame that shows the result.
import { setTimeout as sleep } from 'node:timers/promises';

/** @param {import('playwright-core').Page} page @param {string} link @param {string} result */
function clickToPaint(page, link, result) {
  /** @param {string[]} selectors */
  const inPage = async ([clicked = '', shown = '']) => {
    const frame = () => new Promise(requestAnimationFrame);
    const start = performance.now();
    /** @type {HTMLElement} */ (document.querySelector(clicked)).click();
    while (!document.querySelector(shown)?.checkVisibility()) await frame();
    await frame();
    return performance.now() - start;
  };
  return page.evaluate(inPage, [link, result]);
}

/**
 * The page is loaded afresh on a small store, so that nothing of the big one is kept in it.
 * @param {import('playwright-core').Browser} browser @param {string} url @param {{ small: string, big: string }} ids
 */
export async function timeClicks(browser, url, { small, big }) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 820 } });
  await page.goto(`${url}/#/store/${small}/memory`);
  await page.locator('.memory-list .row').first().waitFor();
  await page.locator(`.sidebar [data-key="${big}"]`).waitFor();
  await page.waitForTimeout(500);
  const list = await clickToPaint(page, `.sidebar [data-key="${big}"]`, `.memory-list .row a[href*="${big}/"]`);
  await page.waitForTimeout(500);
  const graph = await clickToPaint(page, '[data-key="part:Graph"]', '.graph[data-ready]');
  await page.close();
  // The browser is still busy with closing it, which would slow the next floor.
  await sleep(500);
  return { list, graph };
}
