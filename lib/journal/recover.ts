import { lstatSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Refusal } from '../core/errors.js';
import { rebase } from '../core/plans/rebase.js';
import { sameBytes } from '../core/text/source.js';
import { causeOf, entriesOf, isFolder, readBytes } from '../disk/files.js';
import type { Journal } from './confine.js';
import { flush, isPresent, removeIfPresent, replaceDurably, writeDurably } from './durable.js';
import { isClaim, withLock } from './lock.js';
import { INTENT_FILE, type OperationRecord, PENDING, RECORD_FILE, readRecord, TRASH, unpack } from './record.js';
import { dress, type Step, stepsOf } from './step.js';

/** Finishes or rolls back what a dead process left, so that the store is wholly before or wholly after. */
export async function recover(journal: Journal): Promise<void> {
  const trash = join(journal.dir, TRASH);
  if (!entriesOf(trash).some(({ name }) => name === PENDING || isClaim(name))) return;
  await withLock(trash, () => resolvePending(journal));
}

export function isInterrupted(dir: string): boolean {
  return isFolder(join(dir, TRASH, PENDING));
}

/** Needs the lock. Safe to interrupt at any point and run again. */
export function resolvePending(journal: Journal): void {
  const pending = join(journal.dir, TRASH, PENDING);
  if (!isPresent(pending)) return;
  if (!lstatSync(pending).isDirectory())
    throw new Refusal('outside-store', `${pending} is not a folder. Remove it to go on.`);
  const done = readPending(join(pending, RECORD_FILE));
  const intent = readPending(join(pending, INTENT_FILE));
  const record = intent ?? done;
  if (!record) {
    rmSync(pending, { recursive: true });
    return;
  }

  const steps = stepsOf(journal, record.id, unpack(pending, record.changes));
  if (!done) {
    const stuck = new Set(
      steps
        .toReversed()
        .filter((step) => !rollBack(step))
        .map((step) => step.change.path),
    );
    flushFolders(steps);
    if (stuck.size === 0) {
      removeIfPresent(join(pending, INTENT_FILE));
      rmSync(pending, { recursive: true });
      return;
    }
    // Someone has since built on these changes. They stay, and the log says so.
    const changes = record.changes.filter(({ path }) => stuck.has(path));
    const partial: OperationRecord = { ...record, label: `${record.label} (interrupted)`, undoes: undefined, changes };
    replaceDurably(join(pending, RECORD_FILE), JSON.stringify(partial));
  }
  finish(journal, record.id, steps);
}

/** Clears away the working files of an operation that is done, and puts it in the log. */
export function finish(journal: Journal, id: string, steps: readonly Step[]): void {
  const trash = join(journal.dir, TRASH);
  for (const step of steps) for (const file of [step.held, step.temp, spareOf(step)]) removeIfPresent(file);
  removeIfPresent(join(trash, PENDING, INTENT_FILE));
  renameSync(join(trash, PENDING), join(trash, id));
}

export function flushFolders(steps: readonly Step[]): void {
  for (const folder of new Set(steps.map((step) => dirname(step.target)))) if (isFolder(folder)) flush(folder);
}

function readPending(file: string): OperationRecord | null {
  try {
    return readRecord(file);
  } catch (error) {
    throw new Refusal(
      'disk',
      `An interrupted change cannot be rolled back, as ${file} is damaged or from a later version: ${causeOf(error)}`,
    );
  }
}

function spareOf(step: Step): string {
  return `${step.held}.tmp`;
}

function hasHappened({ change, target, temp, held }: Step): boolean {
  if (!isPresent(held)) return false;
  if (!isPresent(temp)) return true;
  // A new file is linked into place before its temporary name is removed.
  return !change.before && isPresent(target) && lstatSync(target).ino === lstatSync(temp).ino;
}

/** False where the file has been changed again in a way that taking the step back would destroy. */
function rollBack(step: Step): boolean {
  const { change, target, temp, held } = step;
  if (hasHappened(step)) {
    const current = readBytes(target);
    if (change.before && sameBytes(current, change.after)) renameSync(held, target);
    else if (!change.before && isPresent(target) && lstatSync(target).isSymbolicLink()) removeIfPresent(target);
    else if (!mergeBack(step, current)) return false;
  }
  for (const file of [spareOf(step), held, temp]) removeIfPresent(file);
  return true;
}

function mergeBack(step: Step, current: Uint8Array | null): boolean {
  const { change, target, held } = step;
  let restored: Uint8Array | null;
  try {
    restored = rebase({ path: change.path, before: change.after, after: change.before && readBytes(held) }, current);
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
  if (!restored) removeIfPresent(target);
  else if (!sameBytes(restored, current)) {
    writeDurably(spareOf(step), restored);
    dress(step, spareOf(step));
    renameSync(spareOf(step), target);
  }
  return true;
}
