import { dirname, join, resolve } from 'node:path';
import { memoise } from '../core/collections.js';
import { Refusal } from '../core/errors.js';
import type { Change, Plan } from '../core/plans/plan.js';
import { planReversal, undoable } from '../core/plans/undo.js';
import { causeOf, readBytes, statOrNull } from '../disk/files.js';
import { type Journal, sizeLimitOf, targetOf } from './confine.js';
import { isLink } from './durable.js';
import { describeLog } from './log.js';
import { type OperationRecord, TRASH, unpack } from './record.js';
import { withJsonReversed } from './undo-json.js';

/** Plans an undo from the store's records and its files as they are now. */
export function planUndo(journal: Journal, records: ReadonlyMap<string, OperationRecord>, id: string): Plan {
  const saved = memoise((record: OperationRecord) => readChanges(journal, record));
  const changesOf = (wanted: string): Map<string, Change> => {
    const record = records.get(wanted);
    return record ? saved(record) : new Map();
  };
  const log = describeLog([...records.values()]);
  const past = { log, changesOf, current: (path: string) => readCurrent(journal, path) };
  return withLinks(journal, planReversal(withJsonReversed(past, undoable(log, id)), id));
}

/** A link comes back only if there is still something for it to lead to. Otherwise its content does. */
function withLinks({ dir }: Journal, plan: Plan): Plan {
  const restored = new Set(plan.changes.filter((change) => !change.before).map((change) => resolve(dir, change.path)));
  const remarks = [...plan.remarks];
  const changes = plan.changes.map((change) => {
    const { path, before, traits } = change;
    if (traits?.link === undefined) return change;
    const leadsTo = resolve(dirname(resolve(dir, path)), traits.link);
    if (!restored.has(leadsTo) && !statOrNull(leadsTo)?.isFile())
      return { ...change, traits: { ...traits, link: undefined } };
    if (!before) remarks.push(`${path} comes back as a link to ${traits.link}.`);
    return change;
  });
  return { ...plan, changes, remarks };
}

export function readCurrent(journal: Journal, path: string): Uint8Array | null {
  const file = targetOf(journal, path, false);
  try {
    return readBytes(file, sizeLimitOf(path));
  } catch (error) {
    throw new Refusal('disk', `${path} cannot be read: ${causeOf(error)}.`);
  }
}

function readChanges({ dir }: Journal, record: OperationRecord): Map<string, Change> {
  try {
    return new Map(unpack(join(dir, TRASH, record.id), record.changes).map((change) => [change.path, change]));
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal('disk', `The saved copies of operation ${record.id} cannot be read: ${causeOf(error)}.`);
  }
}

/** Null for a file that can be created. */
export function readForChange(journal: Journal, file: string): Uint8Array | null {
  targetOf(journal, file, true);
  const bytes = readCurrent(journal, file);
  if (!bytes && isLink(file))
    throw new Refusal('unreadable', `${file} is a link that leads nowhere, so it is left alone.`);
  return bytes;
}
