import {
  appendFileSync,
  chmodSync,
  chownSync,
  copyFileSync,
  linkSync,
  lstatSync,
  mkdirSync,
  renameSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { Refusal } from '../core/errors.js';
import { INDEX_FILE } from '../core/memory/paths.js';
import type { Change } from '../core/plans/plan.js';
import { rebase } from '../core/plans/rebase.js';
import { sameBytes } from '../core/text/source.js';
import { codeOf, readBytes, statOrNull } from '../disk/files.js';
import { type Journal, targetOf } from './confine.js';
import { attempt, flush, isPresent, removeIfPresent, writeDurably } from './durable.js';

/**
 * One file's part in an operation. The new content waits in `temp`, and the old file is kept as `held`.
 * The step has happened exactly when `held` exists and `temp` does not, which is all that recovery needs.
 */
export interface Step {
  readonly change: Change;
  readonly target: string;
  readonly temp: string;
  readonly held: string;
}

/** Another program wrote at a moment that cannot be merged in place. Roll back and start again. */
export class Interference extends Refusal {
  constructor(path: string) {
    super('stale', `${path} keeps changing while it is being written.`);
  }
}

const MAX_SWAPS = 200;
const UNSUPPORTED = ['EPERM', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS', 'EMLINK', 'EISDIR'];

export function stepsOf(journal: Journal, id: string, changes: readonly Change[]): Step[] {
  return changes.map((change, i) => {
    const target = targetOf(journal, change.path, change.before !== null && change.after !== null);
    const sibling = join(dirname(target), `.${id}-${i}`);
    return { change, target, temp: `${sibling}.tmp`, held: `${sibling}.held` };
  });
}

/** Writes the new content beside the file. A full disk shows here, before anything has changed. */
export function stage(step: Step): void {
  const { before, after, traits } = step.change;
  if (!after) return;
  if (!before) mkdirSync(dirname(step.target), { recursive: true });
  if (!before && traits?.link !== undefined) symlinkSync(traits.link, step.temp);
  else {
    writeDurably(step.temp, after);
    dress(step, step.temp);
  }
}

/** Gives a new file the mode, owner and age of the one that it replaces or brings back. */
export function dress({ change, target }: Step, file: string): void {
  const old = statOrNull(target);
  const { uid, gid, mode: folderMode } = old ?? statSync(dirname(target));
  // Claude Code judges a note's age by its mtime, so a mechanical edit must not make it look fresh.
  const mtimeMs = change.traits?.mtimeMs ?? (old && Math.min(old.mtimeMs + 1000, Date.now()));
  if (mtimeMs !== null && change.path !== INDEX_FILE) utimesSync(file, new Date(), mtimeMs / 1000);
  attempt(() => chownSync(file, uid, gid));
  try {
    chmodSync(file, (old?.mode ?? change.traits?.mode ?? folderMode & 0o666) & 0o777);
  } catch (error) {
    if (!UNSUPPORTED.includes(codeOf(error) ?? '')) throw error;
  }
}

/** Makes the change. Returns what the old file held at that moment, for `settle` to compare with. */
export function swap(step: Step): Uint8Array | null {
  const { change, target, temp, held } = step;
  if (change.before && change.after) return replace(step);
  if (change.before) {
    const isLink = lstatSync(target).isSymbolicLink();
    renameSync(target, held);
    return isLink ? null : change.before;
  }
  if (isPresent(target)) throw new Interference(change.path);
  writeFileSync(held, '', { flag: 'wx' });
  // Unlike a rename, a hard link cannot overwrite a file that has just appeared.
  if (!lstatSync(temp).isSymbolicLink() && hardLink(temp, target, change.path)) removeIfPresent(temp);
  else renameSync(temp, target);
  return null;
}

function replace(step: Step): Uint8Array {
  const { change, target, temp, held } = step;
  let staged = change.before;
  for (let round = 0; round < MAX_SWAPS; round++) {
    removeIfPresent(held);
    const linked = hardLink(target, held, change.path);
    if (!linked) copyFileSync(target, held);
    const seen = readBytes(held);
    // An empty file is most likely one that a writer has truncated and is about to fill.
    if (!seen || (seen.length === 0 && staged?.length !== 0)) break;
    const restage = !sameBytes(seen, staged);
    if (restage) {
      const merged = rebase(change, seen) ?? new Uint8Array();
      chmodSync(temp, 0o600);
      writeFileSync(temp, merged);
      dress(step, temp);
      staged = seen;
    }
    const heldInode = statSync(held).ino;
    if (linked ? statSync(target).ino !== heldInode : !sameBytes(readBytes(target), seen)) continue;
    renameSync(temp, target);
    // Flushing first would give a busy writer time to overtake every round.
    if (staged !== change.before) flush(target);
    return seen;
  }
  throw new Interference(change.path);
}

/** Looks at the old file again: a writer that had it open may have added to it after the swap. */
export function settle({ change, target, held }: Step, seen: Uint8Array | null): void {
  const late = seen && readBytes(held);
  if (!seen || !late || sameBytes(late, seen)) return;
  if (!change.after || !sameBytes(late.subarray(0, seen.length), seen)) throw new Interference(change.path);
  appendFileSync(target, late.subarray(seen.length));
  flush(target);
}

/** False on a disk that has no hard links. */
function hardLink(from: string, to: string, path: string): boolean {
  try {
    linkSync(from, to);
    return true;
  } catch (error) {
    const code = codeOf(error) ?? '';
    if (code === 'EEXIST' || code === 'ENOENT') throw new Interference(path);
    if (UNSUPPORTED.includes(code)) return false;
    throw error;
  }
}
