import { randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, readlinkSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../core/errors.js';
import { MAX_FILE_BYTES } from '../core/limits.js';
import { maskSecrets } from '../core/memory/secrets.js';
import type { Change, FileTraits, Plan } from '../core/plans/plan.js';
import { rebase } from '../core/plans/rebase.js';
import { sameBytes } from '../core/text/source.js';
import { formatBytes } from '../core/text/words.js';
import { causeOf, readBytes } from '../disk/files.js';
import { assertWritable, type Journal, targetOf } from './confine.js';
import { attempt, flush, replaceDurably, writeDurably } from './durable.js';
import { withLock } from './lock.js';
import { operationIds } from './log.js';
import { DATA_FILE, INTENT_FILE, type OperationRecord, PENDING, pack, RECORD_FILE, TRASH } from './record.js';
import { finish, flushFolders, isInterrupted, resolvePending } from './recover.js';
import { Interference, settle, stage, stepsOf, swap } from './step.js';

const MAX_ATTEMPTS = 8;
/** How long a writer that opened a file just before it was replaced has to finish its write. */
const GRACE_MS = 20;

/** Applies a plan wholly or not at all, and logs it. `check` runs first, under the lock. */
export async function commit(journal: Journal, plan: Plan, check: () => void = () => {}): Promise<OperationRecord> {
  assertWritable(journal.host);
  let started = false;
  try {
    return await withLock(join(journal.dir, TRASH), async () => {
      resolvePending(journal);
      check();
      started = true;
      for (let round = 1; ; round++) {
        try {
          return await apply(journal, plan);
        } catch (error) {
          resolvePending(journal);
          if (!(error instanceof Interference) || round === MAX_ATTEMPTS) throw error;
          await sleep(GRACE_MS);
        }
      }
    });
  } catch (error) {
    const outcome =
      started && isInterrupted(journal.dir)
        ? 'The change will be rolled back at the next start.'
        : 'Nothing was changed.';
    if (!(error instanceof Refusal))
      throw new Refusal('disk', `Could not write to ${journal.dir}: ${causeOf(error)}. ${outcome}`);
    if (error.code !== 'clash' && error.code !== 'stale') throw error;
    throw new Refusal('stale', `The preview is out of date: ${error.message} ${outcome}`);
  }
}

async function apply(journal: Journal, plan: Plan): Promise<OperationRecord> {
  const changes = await onTopOfDisk(journal, plan.changes);
  const last = operationIds(journal.dir).at(-1) ?? '0';
  const id = `${String(Number.parseInt(last, 10) + 1).padStart(4, '0')}-${randomBytes(2).toString('hex')}`;
  const steps = stepsOf(journal, id, changes);
  const packed = pack(
    changes.map((change) => ({
      ...change,
      traits: change.before ? traitsOf(join(journal.dir, change.path)) : undefined,
    })),
  );
  const time = new Date(journal.host.now()).toISOString();
  const record: OperationRecord = {
    version: 1,
    id,
    label: maskSecrets(plan.label),
    time,
    undoes: plan.undoes,
    changes: packed.changes,
  };

  const trash = join(journal.dir, TRASH);
  const pending = join(trash, PENDING);
  mkdirSync(pending, { mode: 0o700 });
  writeDurably(join(pending, DATA_FILE), packed.data);
  replaceDurably(join(pending, INTENT_FILE), JSON.stringify(record));
  for (const folder of [pending, trash, journal.dir]) flush(folder);

  for (const step of steps) stage(step);
  const seen = steps.map(swap);
  flushFolders(steps);
  await sleep(GRACE_MS);
  for (const [i, step] of steps.entries()) settle(step, seen[i] ?? null);

  // This rename is the moment at which the operation has happened.
  renameSync(join(pending, INTENT_FILE), join(pending, RECORD_FILE));
  attempt(() => {
    flush(pending);
    finish(journal, id, steps);
  });
  return record;
}

/** The same edits, made to the files as they are now. New files come first and deletions last, so no pointer dangles on the way. */
async function onTopOfDisk(journal: Journal, planned: readonly Change[]): Promise<Change[]> {
  const changes: Change[] = [];
  for (const change of planned) {
    const entry = targetOf(journal, change.path, false);
    let before = readBytes(entry);
    if (!before?.length && change.before?.length) {
      // A writer may be between removing or truncating the file and filling it.
      await sleep(GRACE_MS);
      before = readBytes(entry);
    }
    const after = rebase(change, before);
    if (after && after.length > MAX_FILE_BYTES)
      throw new Refusal('too-large', `${change.path} would pass the limit of ${formatBytes(MAX_FILE_BYTES)}.`);
    if (!sameBytes(before, after))
      changes.push({ ...change, before, after, traits: sameBytes(before, change.before) ? change.traits : undefined });
  }
  if (changes.length === 0) throw new Refusal('stale', 'this change has already been made.');
  const turn = ({ before, after }: Change): number => (!before ? 0 : after ? 1 : 2);
  return changes.sort((a, b) => turn(a) - turn(b));
}

function traitsOf(entry: string): FileTraits {
  const { mode, mtimeMs } = statSync(entry);
  return { mode: mode & 0o777, mtimeMs, link: lstatSync(entry).isSymbolicLink() ? readlinkSync(entry) : undefined };
}
