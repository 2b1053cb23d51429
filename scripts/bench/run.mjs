// Times the app on generated homes, as ratios to a floor that is measured in the same run.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findBrowser, launchBrowser } from '../find-browser.mjs';
import {
  duplicatesFound,
  median,
  readOverview,
  startServer,
  timed,
  timeEdit,
  timeFloor,
  timeOutsideEdit,
} from './measure.mjs';
import { timeArrival, timeClicks } from './page.mjs';

const SIZES = ['usual', 'heavy', 'huge'];
const RUNS = 7;
/** The start varies far more than other steps, and so does an edit, which waits for the disk. */
const MANY_RUNS = 21;
const COMMON_WORDS = ['deploy', 'cache', 'test', 'error', 'build', 'config', 'query'];
const MAKE_HOME = fileURLToPath(new URL('../../test/support/make-home.mjs', import.meta.url));

/** @param {string} home @returns {Promise<Record<string, string>>} */
async function measure(home) {
  /** @type {number[]} */ const floors = [];
  /** @type {Record<string, string>} */ const rows = {};
  /**
   * A machine's speed drifts, so each run has a floor of its own just before it.
   * @param {number} runs @param {(run: number) => Promise<Record<string, number>>} steps
   */
  async function record(runs, steps) {
    const results = [];
    for (let run = 0; run < runs; run++) {
      floors.push(await timeFloor(home));
      results.push(await steps(run));
    }
    const floor = median(floors.slice(-Math.max(runs, RUNS)));
    for (const name of Object.keys(results[0] ?? {})) {
      const time = median(results.map((times) => times[name] ?? Number.NaN));
      rows[name] = `${(time / floor).toFixed(2)}× (${time.toFixed(0)} ms)`;
    }
  }

  await timeFloor(home);
  await record(MANY_RUNS, async () => {
    const start = performance.now();
    const server = await startServer(home);
    await server.ask('stores');
    const time = performance.now() - start;
    await server.stop();
    return { 'Cold start to /api/stores': time };
  });

  const server = await startServer(home);
  /** @type {import('playwright-core').Browser | null} */
  let browser = null;
  try {
    /** @type {{ stores: { id: string, dir: string, memoryCount: number }[] }} */
    const { stores } = JSON.parse(String(await server.ask('stores')));
    const bySize = stores.filter(({ memoryCount }) => memoryCount > 0).sort((a, b) => b.memoryCount - a.memoryCount);
    const [big, small] = [bySize[0], bySize.at(-1)];
    if (!big || !small) throw new Error(`${home} has no store.`);
    const note = readdirSync(big.dir).find((name) => name !== 'MEMORY.md') ?? '';
    const open = () => timed(() => server.ask(`stores/${big.id}`));
    /** @param {number} run */
    const search = (run) => timed(() => server.ask(`search?q=${COMMON_WORDS[run]}`));
    /** @param {string} file */
    const edit = (file) => timeOutsideEdit(server, big.id, join(big.dir, file));

    await record(1, async () => ({ 'Open the biggest store, first time': await open() }));
    await record(RUNS, async () => ({ 'Open the biggest store': await open() }));
    await record(1, async () => ({ 'First search': await search(0) }));
    await record(RUNS, async (run) => ({ 'Warm search for a common word': await search(run) }));
    await record(MANY_RUNS, async (run) => {
      const { preview, apply } = await timeEdit(server, big.id, `wording number ${run}`);
      return { 'Preview an edit': preview, 'Apply it, and refresh the store': apply };
    });
    await record(RUNS, async () => ({ 'Refresh after an outside edit to a note': await edit(note) }));
    await record(RUNS, async () => ({ 'Refresh after one to the index': await edit('MEMORY.md') }));
    browser = findBrowser() ? await launchBrowser(home) : null;
    /** @param {(browser: import('playwright-core').Browser, run: number) => Promise<Record<string, number>>} steps */
    const recordInPage = (steps, given = browser) => given && record(RUNS, (run) => steps(given, run));
    if (!browser) console.error('No browser was found, so the page is not timed.');
    await recordInPage(async (browser) => {
      const { list, graph } = await timeClicks(browser, server.url, { small: small.id, big: big.id });
      return { 'Click to painted list': list, 'Graph painted and usable': graph };
    });
    rows['Peak memory of the server'] = `${server.peakMemory().toFixed(0)} MB`;
    await record(1, async () => ({ 'Overview of every store, first time': await timed(() => readOverview(server)) }));
    await recordInPage(async (browser, run) => ({
      'A new note shows on the page': await timeArrival(browser, server.url, big, `arrival-${run}`),
    }));
    return {
      Floor: `${median(floors).toFixed(0)} ms`,
      ...rows,
      'Peak memory, with those two as well': `${server.peakMemory().toFixed(0)} MB`,
      'Planted duplicates found': duplicatesFound(home),
    };
  } finally {
    await browser?.close();
    await server.stop();
  }
}

const sizes = process.argv.length > 2 ? process.argv.slice(2) : SIZES;
if (!sizes.every((size) => SIZES.includes(size))) {
  console.error(`Usage: npm run bench [-- ${SIZES.join(' | ')} …]`);
  process.exit(2);
}
/** @type {Record<string, Record<string, string>>} */
const table = {};
for (const size of sizes) {
  console.error(`Measuring the ${size} home…`);
  const folder = mkdtempSync(join(tmpdir(), 'memory-bench-'));
  try {
    const home = join(folder, 'home');
    execFileSync(process.execPath, [MAKE_HOME, home, '--size', size]);
    for (const [step, figure] of Object.entries(await measure(home))) table[step] = { ...table[step], [size]: figure };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
for (const [step, figures] of Object.entries({ '': Object.fromEntries(sizes.map((size) => [size, size])), ...table }))
  console.log([step.padEnd(40), ...Object.values(figures).map((figure) => figure.padStart(18))].join(''));
