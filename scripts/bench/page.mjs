// The steps that are timed in a real browser, from the click to the frame that shows the result.
import { findBrowser, launchBrowser } from '../find-browser.mjs';
import { median } from './measure.mjs';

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
 * Each run loads the page afresh on a small store, so that nothing of the big one is kept in it.
 * @param {string} home @param {string} url @param {{ small: string, big: string }} ids @param {number} runs
 */
export async function pageSteps(home, url, { small, big }, runs) {
  if (!findBrowser()) return { list: Number.NaN, graph: Number.NaN };
  const browser = await launchBrowser(home);
  /** @type {number[]} */ const graphs = [];
  try {
    const list = await median(runs, async () => {
      const page = await browser.newPage({ viewport: { width: 1360, height: 820 } });
      await page.goto(`${url}/#/store/${small}/memory`);
      await page.locator('.memory-list .row').first().waitFor();
      await page.locator(`.sidebar [data-key="${big}"]`).waitFor();
      await page.waitForTimeout(500);
      const time = await clickToPaint(page, `.sidebar [data-key="${big}"]`, `.memory-list .row a[href*="${big}/"]`);
      await page.waitForTimeout(500);
      graphs.push(await clickToPaint(page, '[data-key="part:Graph"]', '.graph[data-ready]'));
      await page.close();
      return time;
    });
    return { list, graph: await median(runs, async (run) => graphs[run] ?? Number.NaN) };
  } finally {
    await browser.close();
  }
}
