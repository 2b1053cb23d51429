// Times the app on generated homes, as ratios to a floor that is measured in the same run.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { duplicatesFound, median, readEveryNote, startServer, timed, timeEdit } from './measure.mjs';
import { pageSteps } from './page.mjs';

const SIZES = ['usual', 'heavy', 'huge'];
const RUNS = 7;
const COMMON_WORDS = ['deploy', 'cache', 'test', 'error', 'build', 'config', 'query'];
const MAKE_HOME = fileURLToPath(new URL('../../test/support/make-home.mjs', import.meta.url));

/** @param {string} home @returns {Promise<Record<string, string>>} */
async function measure(home) {
  readEveryNote(home);
  const floor = await median(RUNS, () => timed(() => readEveryNote(home)));
  /** @param {number} time */
  const ratio = (time) => (Number.isNaN(time) ? 'not run' : `${(time / floor).toFixed(2)}× (${time.toFixed(0)} ms)`);
  const cold = await median(RUNS, async () => {
    const start = performance.now();
    const server = await startServer(home);
    await server.get('stores');
    const time = performance.now() - start;
    await server.stop();
    return time;
  });

  const server = await startServer(home);
  try {
    /** @type {{ stores: { id: string, dir: string, memoryCount: number }[] }} */
    const { stores } = JSON.parse(String(await server.get('stores')));
    const bySize = stores.filter(({ memoryCount }) => memoryCount > 0).sort((a, b) => b.memoryCount - a.memoryCount);
    const [big, small] = [bySize[0], bySize.at(-1)];
    if (!big || !small) throw new Error(`${home} has no store.`);
    const note = readdirSync(big.dir).find((name) => name !== 'MEMORY.md') ?? '';
    const open = () => timed(() => server.get(`stores/${big.id}`));
    /** @param {number} run */
    const search = (run) => timed(() => server.get(`search?q=${COMMON_WORDS[run]}`));
    const steps = {
      Floor: `${floor.toFixed(0)} ms`,
      'Cold start to /api/stores': ratio(cold),
      'Open the biggest store, first time': ratio(await open()),
      'Open the biggest store': ratio(await median(RUNS, open)),
      'First search': ratio(await search(0)),
      'Warm search for a common word': ratio(await median(RUNS, search)),
      'Edit a note, and refresh the store': ratio(
        await median(RUNS, () => timeEdit(server, big.id, join(big.dir, note))),
      ),
      'Edit the index, and refresh the store': ratio(
        await median(RUNS, () => timeEdit(server, big.id, join(big.dir, 'MEMORY.md'))),
      ),
    };
    const { list, graph } = await pageSteps(home, server.url, { small: small.id, big: big.id }, RUNS);
    return {
      ...steps,
      'Click to painted list': ratio(list),
      'Graph painted and usable': ratio(graph),
      'Peak memory of the server': `${server.peakMemory().toFixed(0)} MB`,
      'Planted duplicates found': duplicatesFound(home),
    };
  } finally {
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
