import { join } from 'node:path';
import { compareText } from '../core/collections.js';
import { messageOf } from '../core/errors.js';
import { summarise } from '../core/plans/plan.js';
import type { Logged } from '../core/plans/undo.js';
import { entriesOf } from '../disk/files.js';
import type { Journal } from './confine.js';
import { isLink } from './durable.js';
import { OPERATION_ID, type OperationRecord, RECORD_FILE, readRecord, TRASH } from './record.js';

/** Oldest first. An id starts with its place in the log, so order does not depend on the clock. */
function operationIds(dir: string): string[] {
  const entries = isLink(join(dir, TRASH)) ? [] : entriesOf(join(dir, TRASH));
  return entries
    .filter((entry) => entry.isDirectory() && OPERATION_ID.test(entry.name))
    .map(({ name }) => name)
    .sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10) || compareText(a, b));
}

/** Oldest first. A record that is damaged, or from a later version, stays on disk and goes to `onUnreadable`. */
export function readRecords(
  dir: string,
  onUnreadable?: (id: string, why: string) => void,
  areas?: Journal['areas'],
): OperationRecord[] {
  return operationIds(dir).flatMap((id) => {
    const file = join(dir, TRASH, id, RECORD_FILE);
    try {
      const record = readRecord(file, areas);
      if (record?.id === id) return [record];
      onUnreadable?.(id, `${file} is missing or belongs to another operation.`);
    } catch (error) {
      onUnreadable?.(id, messageOf(error));
    }
    return [];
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
