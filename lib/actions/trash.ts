import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Log, Operation, PurgePreview, PurgeRequest } from '../core/api.js';
import { Refusal } from '../core/errors.js';
import { findSecrets } from '../core/memory/secrets.js';
import { type Logged, operationIn } from '../core/plans/undo.js';
import { sliceOf } from '../core/text/lines.js';
import { decode } from '../core/text/source.js';
import { absorbOperations } from '../journal/checkpoint.js';
import { type History, readHistory } from '../journal/history.js';
import { readPayload } from '../journal/legacy/records.js';
import { eraseEntries, filesOfEntry, sizeOfEntries, trashEntries } from '../journal/purge.js';
import { TRASH, unpack } from '../journal/record.js';
import type { Journalled } from './changes.js';

export interface Purge extends Omit<PurgePreview, 'plan'> {
  /** Exactly what goes, so that an operation made after the warning is not swept up. */
  readonly entries: readonly string[];
}

function entriesOf(history: History, id: string): readonly string[] {
  return history.legacy.get(id)?.files ?? [id];
}

function operationsOf(dir: string, history: History, entries: readonly Logged[]): Operation[] {
  return entries.map(({ first: _first, ...operation }) => ({
    ...operation,
    bytes: sizeOfEntries(dir, entriesOf(history, operation.id)),
    inherited: history.legacy.has(operation.id),
  }));
}

export function readLog({ journal: { dir, areas } }: Journalled): Log {
  const history = readHistory(dir, areas);
  return {
    operations: operationsOf(dir, history, history.log),
    trashBytes: sizeOfEntries(dir, trashEntries(dir)),
    problems: [...history.unreadable.values()],
  };
}

export function planPurge({ journal: { dir, areas } }: Journalled, request: PurgeRequest): Purge {
  const history = readHistory(dir, areas);
  const everything = trashEntries(dir);
  const listed = new Set(history.log.flatMap(({ id }) => entriesOf(history, id)));
  const isDoomed = chooser(dir, history, request);

  // An undo holds the same text as the change that it reverses, so they go together.
  const doomed = history.log.filter(({ id }) => isDoomed(id, entriesOf(history, id)));
  const chains = new Set(doomed.map((entry) => entry.first.id));
  const chosen = history.log.filter((entry) => chains.has(entry.first.id));
  const needed = new Set(
    history.log.flatMap((entry) => (chains.has(entry.first.id) ? [] : entriesOf(history, entry.id))),
  );
  const others = everything.filter((name) => !listed.has(name) && isDoomed(name, [name]));
  // Newest first, so that a crash leaves no undo without the change that it reverses.
  const entries = [...new Set([...chosen.flatMap(({ id }) => entriesOf(history, id)), ...others])].filter(
    (name) => !needed.has(name),
  );
  if (entries.length === 0)
    throw new Refusal(
      'nothing-to-do',
      request.scope === 'all' ? 'The trash is empty.' : 'That change took out no secret.',
    );
  return { operations: operationsOf(dir, history, chosen), others, bytes: sizeOfEntries(dir, entries), entries };
}

export async function applyPurge(
  { journal }: Journalled,
  { entries, ...purged }: Purge,
): Promise<Omit<PurgePreview, 'plan'>> {
  // Without their records, these operations would pass for someone else's changes.
  await absorbOperations(journal);
  await eraseEntries(journal, entries, () => {
    const ids = new Set(purged.operations.map(({ id }) => id));
    const present = new Set(trashEntries(journal.dir));
    const hasGrown = readHistory(journal.dir, journal.areas).log.some(
      ({ id, first }) => ids.has(first.id) && !ids.has(id),
    );
    if (hasGrown || !entries.every((name) => present.has(name)))
      throw new Refusal('stale', 'The trash has changed since that warning was shown. Nothing was purged.');
  });
  return purged;
}

/** Says whether an operation, or an entry that belongs to none, is to go. */
function chooser(
  dir: string,
  history: History,
  request: PurgeRequest,
): (id: string, entries: readonly string[]) => boolean {
  if (request.scope === 'all') return () => true;
  const isUnlisted = request.scope === 'operation' && history.unreadable.has(request.id);
  const named = isUnlisted ? request.id : operationIn(history.log, request.id).id;
  if (request.scope === 'operation') return (id) => id === named;

  // By raw bytes, so that a record which is damaged, or of the earlier tool, cannot hide a copy.
  const spellings = secretsTakenOut(dir, history, named).flatMap((secret) => [
    ...[secret, JSON.stringify(secret).slice(1, -1)].map((text) => Buffer.from(text)),
    Buffer.from(secret, 'utf16le').subarray(0, -1),
  ]);
  const holdsOne = ({ path }: { path: string }): boolean => {
    const bytes = readFileSync(path);
    return spellings.some((spelling) => bytes.includes(spelling));
  };
  return (_, entries) => spellings.length > 0 && entries.flatMap((name) => filesOfEntry(dir, name)).some(holdsOne);
}

function secretsTakenOut(dir: string, history: History, id: string): string[] {
  const record = history.records.get(id);
  const changes = record
    ? unpack(join(dir, TRASH, id), record.changes)
    : entriesOf(history, id).map((name) => ({ before: readPayload(dir, name), after: null }));
  return changes.flatMap((change) => {
    const [before = '', after = ''] = [change.before, change.after].map((bytes) => (bytes ? decode(bytes).text : ''));
    const values = findSecrets(before).map((secret) => sliceOf(before, secret));
    return values.filter((value) => after.split(value).length < before.split(value).length);
  });
}
