import { dirname, join, resolve } from 'node:path';
import { Refusal } from '../core/errors.js';
import { INDEX_FILE } from '../core/memory/paths.js';
import { type Change, type Plan, planOf } from '../core/plans/plan.js';
import { rebase } from '../core/plans/rebase.js';
import { lineTexts } from '../core/text/diff.js';
import type { History } from '../core/text/merge.js';
import { decode, sameBytes } from '../core/text/source.js';
import { causeOf, readBytes, statOrNull } from '../disk/files.js';
import { type Journal, targetOf } from './confine.js';
import { describeLog, type LogEntry, readRecords } from './log.js';
import { type OperationRecord, TRASH, unpack } from './record.js';

/** How many operations on a file are consulted to put restored lines back in their old order. */
const HISTORY_DEPTH = 100;

/**
 * Undo is an ordinary plan: the operation's changes, reversed and merged into the files as they are now.
 * With no id it takes the newest change still in effect, so repeating it walks back through the log.
 */
export function planUndo(journal: Journal, id: string | undefined): Plan {
  const records = readRecords(journal.dir);
  const log = describeLog(records);
  const entry = undoable(log, id);
  const later = log
    .slice(0, log.indexOf(entry))
    .filter((other) => !other.undone && !other.reverts && other.first !== entry.first);
  const remarks: string[] = [];
  const recorded = readChanges(journal, records.find((record) => record.id === entry.id) ?? entry.first);
  const restored = new Set(recorded.filter((change) => !change.after).map((change) => join(journal.dir, change.path)));

  const changes = recorded.flatMap(({ path, before, after, traits }): Change[] => {
    const file = targetOf(journal, path, false);
    const current = readCurrent(file, path);
    const blocker = later.find((other) => other.changes.some((change) => change.path === path));
    if (!current && before && after && path !== INDEX_FILE && !blocker) {
      remarks.push(`${path} has been deleted since, and stays deleted.`);
      return [];
    }
    // A link comes back only if there is still something for it to lead to. Otherwise its content does.
    const leadsTo = traits?.link === undefined ? null : resolve(dirname(file), traits.link);
    const link = leadsTo && (restored.has(leadsTo) || statOrNull(leadsTo)?.isFile()) ? traits?.link : undefined;
    if (link !== undefined && !current) remarks.push(`${path} comes back as a link to ${link}.`);
    try {
      const merged = rebase({ path, before: after, after: before }, current, historyOf(journal, records, path));
      return [
        {
          path,
          before: current,
          after: merged,
          traits: traits && sameBytes(current, after) ? { ...traits, link } : undefined,
        },
      ];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const way = blocker
        ? `Undo “${blocker.label}” (${blocker.id}) first.`
        : after
          ? ''
          : 'Delete or rename the new file first.';
      throw new Refusal(
        'clash',
        `“${entry.label}” cannot be undone without losing something: ${error.message} ${way}`.trim(),
      );
    }
  });
  return { ...planOf(`${entry.reverts ? 'Redo' : 'Undo'}: ${entry.first.label}`, changes, remarks), undoes: entry.id };
}

/** The operation to undo, or a refusal that says why there is none. */
export function undoable(log: readonly LogEntry[], id: string | undefined): LogEntry {
  const isNumber = /^\d+$/.test(id ?? '');
  const entry = log.find((other) =>
    id === undefined
      ? !other.undone && !other.reverts
      : other.id === id || (isNumber && Number.parseInt(other.id, 10) === Number(id)),
  );
  if (!entry)
    throw id === undefined
      ? new Refusal('nothing-to-do', 'There is nothing to undo.')
      : new Refusal('not-found', `The log has no operation ${id}.`);
  if (entry.undone) throw new Refusal('nothing-to-do', `“${entry.label}” has already been undone.`);
  return entry;
}

function readCurrent(file: string, path: string): Uint8Array | null {
  try {
    return readBytes(file);
  } catch (error) {
    throw new Refusal('disk', `${path} cannot be read: ${causeOf(error)}.`);
  }
}

function readChanges({ dir }: Journal, record: OperationRecord, path?: string): Change[] {
  try {
    return unpack(
      join(dir, TRASH, record.id),
      record.changes.filter((change) => path === undefined || change.path === path),
    );
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal('disk', `The saved copies of operation ${record.id} cannot be read: ${causeOf(error)}.`);
  }
}

function historyOf(journal: Journal, records: readonly OperationRecord[], path: string): History {
  let versions: string[][] | undefined;
  const versionsIn = (record: OperationRecord): string[][] => {
    try {
      const contents = readChanges(journal, record, path).flatMap((change) => [change.before, change.after]);
      return contents.flatMap((bytes) => (bytes ? [lineTexts(decode(bytes).text)] : []));
    } catch {
      // History only orders lines, so one damaged record need not block an undo.
      return [];
    }
  };
  return () => {
    versions ??= records
      .filter((record) => record.changes.some((change) => change.path === path))
      .slice(-HISTORY_DEPTH)
      .flatMap(versionsIn);
    return versions;
  };
}
