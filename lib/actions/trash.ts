import { join } from 'node:path';
import type { Log, Operation, PurgePreview, PurgeRequest } from '../core/api.js';
import { Refusal } from '../core/errors.js';
import { findSecrets } from '../core/memory/secrets.js';
import { type Logged, operationIn } from '../core/plans/undo.js';
import { sliceOf } from '../core/text/lines.js';
import { decode } from '../core/text/source.js';
import { type History, readHistory } from '../journal/history.js';
import { readPayload } from '../journal/legacy/records.js';
import { eraseEntries, sizeOfEntries, trashEntries } from '../journal/purge.js';
import { TRASH, unpack } from '../journal/record.js';
import type { OpenStore } from './workspace.js';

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

export function readLog({ journal: { dir } }: OpenStore): Log {
  const history = readHistory(dir);
  return {
    operations: operationsOf(dir, history, history.log),
    trashBytes: sizeOfEntries(dir, trashEntries(dir)),
    problems: [...history.unreadable.values()],
  };
}

export function planPurge({ journal: { dir } }: OpenStore, request: PurgeRequest): Purge {
  const history = readHistory(dir);
  let chosen = history.log;
  if (request.scope !== 'all') {
    const named = operationIn(history.log, request.id);
    const holders = request.scope === 'secrets' ? holdersOfSecrets(dir, history, named) : [named];
    // An undo holds the same text as the change that it reverses, so they go together.
    const chains = new Set(holders.map((entry) => entry.first.id));
    chosen = history.log.filter((entry) => chains.has(entry.first.id));
  }
  const entries = request.scope === 'all' ? trashEntries(dir) : chosen.flatMap(({ id }) => entriesOf(history, id));
  if (entries.length === 0)
    throw new Refusal(
      'nothing-to-do',
      request.scope === 'all' ? 'The trash is empty.' : 'That change took out no secret.',
    );
  return { operations: operationsOf(dir, history, chosen), bytes: sizeOfEntries(dir, entries), entries };
}

export async function applyPurge(
  { journal }: Pick<OpenStore, 'journal'>,
  { entries, ...purged }: Purge,
): Promise<Omit<PurgePreview, 'plan'>> {
  await eraseEntries(journal, entries);
  return purged;
}

function holdersOfSecrets(dir: string, history: History, redaction: Logged): Logged[] {
  const textOf = (bytes: Uint8Array | null): string => (bytes ? decode(bytes).text : '');
  const savedTexts = (id: string): [before: string, after: string][] => {
    const record = history.records.get(id);
    if (!record) return entriesOf(history, id).map((name) => [textOf(readPayload(dir, name)), '']);
    return unpack(join(dir, TRASH, id), record.changes).map(({ before, after }) => [textOf(before), textOf(after)]);
  };
  const secrets = savedTexts(redaction.id).flatMap(([before, after]) => {
    const values = findSecrets(before).map((secret) => sliceOf(before, secret));
    return values.filter((value) => after.split(value).length < before.split(value).length);
  });
  if (secrets.length === 0) return [];
  return history.log.filter(({ id }) => {
    try {
      return savedTexts(id).some((texts) => secrets.some((secret) => texts.some((text) => text.includes(secret))));
    } catch {
      // What cannot be read cannot be cleared of suspicion, and cannot be undone either.
      return true;
    }
  });
}
