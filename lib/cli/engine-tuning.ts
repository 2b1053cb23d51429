import { setFlagsFromString } from 'node:v8';

/** Long enough for the first list of stores. */
const START_MS = 2000;
/** Left alone, V8 lets the heap grow to four times what is in use. Holding it in at once would slow the start. */
const HEAP_SLACK_PERCENT = 14;
/** How much a function runs before Node 20 optimises it. Later versions have no such flag, and complain of it. */
const BUDGET = process.versions.v8.startsWith('11.3.') ? { atStart: 400_000, usual: 67_584 } : null;

/** At the start, V8 would keep four threads busy optimising code that runs once, and take cores from the work itself. */
export function tuneEngine(): void {
  setFlagsFromString('--no-turbo-inlining');
  if (BUDGET) setFlagsFromString(`--interrupt-budget=${BUDGET.atStart}`);
  setTimeout(() => {
    setFlagsFromString('--turbo-inlining');
    if (BUDGET) setFlagsFromString(`--interrupt-budget=${BUDGET.usual}`);
    setFlagsFromString(`--heap-growing-percent=${HEAP_SLACK_PERCENT}`);
  }, START_MS).unref();
}
