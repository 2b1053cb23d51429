import { join } from 'node:path';
import { compareText } from '../core/collections.js';
import { summarise } from '../core/plans/plan.js';
import type { Logged } from '../core/plans/undo.js';
import { entriesOf } from '../disk/files.js';
import { OPERATION_ID, type OperationRecord, RECORD_FILE, readRecord, TRASH } from './record.js';

/** Oldest first. An id starts with its place in the log, so order does not depend on the clock. */
export function operationIds(dir: string): string[] {
  const folders = entriesOf(join(dir, TRASH)).filter((entry) => entry.isDirectory() && OPERATION_ID.test(entry.name));
  return folders
    .map(({ name }) => name)
    .sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10) || compareText(a, b));
}

/** Oldest first. A record that is damaged, or from a later version, is left on disk and out of the log. */
export function readRecords(dir: string): OperationRecord[] {
  return operationIds(dir).flatMap((id) => {
    try {
      const record = readRecord(join(dir, TRASH, id, RECORD_FILE));
      return record?.id === id ? [record] : [];
    } catch {
      return [];
    }
  });
}

interface Described extends Pick<OperationRecord, 'id' | 'label' | 'time' | 'undoes'> {
  readonly changes: readonly Parameters<typeof summarise>[0][];
}

/** Newest first. */
export function describeLog(records: readonly Described[]): Logged[] {
  const chains = new Map<string, { first: Described; reverts: boolean }>();
  const isReverted = new Map<Described, boolean>();
  const links = records.map((record) => {
    const undone = chains.get(record.undoes ?? '');
    const link = undone ? { first: undone.first, reverts: !undone.reverts } : { first: record, reverts: false };
    chains.set(record.id, link);
    isReverted.set(link.first, link.reverts);
    return { record, ...link };
  });
  return links.reverse().map(({ record: { id, label, time, undoes, changes }, first, reverts }) => ({
    id,
    label,
    time,
    changes: changes.map(summarise),
    undoes: undoes ?? null,
    undone: isReverted.get(first) !== reverts,
    reverts,
    first,
  }));
}
