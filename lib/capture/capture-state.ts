// What capture has done in each store, kept in `capture.json` under the store's real path.
import { printable } from '../core/environment/tools.js';
import { isRecord } from '../core/json.js';
import { realPath } from '../disk/files.js';
import type { Host } from '../disk/host.js';
import { readState } from '../disk/state.js';
import { updateState } from '../journal/state.js';
import { scrub } from './scrub.js';

const STEPS = ['capture', 'consolidate', 'block', 'snapshot'] as const;
const LONGEST_FAILURE = 600;

export interface CaptureFailure {
  readonly step: (typeof STEPS)[number];
  readonly time: string;
  readonly message: string;
}

interface Entry {
  /** Runs in which the model read some of a transcript. */
  readonly captures: number;
  /** Notes that they wrote. */
  readonly saved: number;
  readonly lastTime: string | null;
  /** Oldest first. A step has at most one, until it next succeeds. */
  readonly failures: readonly CaptureFailure[];
}

export interface CaptureStatus extends Entry {
  readonly lastFailure: CaptureFailure | null;
}

/** Reads one small file. */
export function captureStatus(host: Host, storeDir: string): CaptureStatus {
  const entry = entryIn(readState(host, 'capture').get(realPath(storeDir)));
  return { ...entry, lastFailure: entry.failures.at(-1) ?? null };
}

/** Gives the store's captures, this one included. */
export async function recordCapture(host: Host, storeDir: string, saved: number): Promise<number> {
  let captures = 0;
  await change(host, storeDir, (entry) => {
    captures = entry.captures + 1;
    return { ...entry, captures, saved: entry.saved + saved, lastTime: new Date(host.now()).toISOString() };
  });
  return captures;
}

/** Null for a step that went well. Never throws, since there is nowhere else to tell of it. */
export async function recordStep(
  host: Host,
  storeDir: string,
  step: CaptureFailure['step'],
  failure: string | null,
): Promise<void> {
  if (failure === null && captureStatus(host, storeDir).failures.every((each) => each.step !== step)) return;
  const time = new Date(host.now()).toISOString();
  const news = failure === null ? [] : [{ step, time, message: printable(scrub(failure), LONGEST_FAILURE) }];
  await change(host, storeDir, (entry) => ({
    ...entry,
    failures: [...entry.failures.filter((each) => each.step !== step), ...news],
  })).catch(() => {});
}

function change(host: Host, storeDir: string, update: (entry: Entry) => Entry): Promise<void> {
  return updateState(host, 'capture', realPath(storeDir), (entry) => update(entryIn(entry)));
}

function entryIn(stored: unknown): Entry {
  const { captures, saved, lastTime, failures } = isRecord(stored) ? stored : {};
  const amount = (value: unknown): number => (Number.isSafeInteger(value) ? Math.max(0, Number(value)) : 0);
  return {
    captures: amount(captures),
    saved: amount(saved),
    lastTime: isTime(lastTime) ? lastTime : null,
    failures: Array.isArray(failures) ? failures.filter(isFailure) : [],
  };
}

function isFailure(value: unknown): value is CaptureFailure {
  return (
    isRecord(value) &&
    STEPS.some((step) => step === value.step) &&
    isTime(value.time) &&
    typeof value.message === 'string'
  );
}

function isTime(value: unknown): value is string {
  return typeof value === 'string' && !Number.isNaN(Date.parse(value));
}
