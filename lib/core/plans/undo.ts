import type { Operation } from '../api.js';
import { addTo } from '../collections.js';
import { Refusal } from '../errors.js';
import { INDEX_FILE } from '../memory/paths.js';
import { sameBytes } from '../text/source.js';
import type { Change, Plan } from './plan.js';
import { type Reversal, replay, reverseDirectly, type Step } from './replay.js';

/** Each operation on a file costs a merge, so a longer past is not played again. */
const MAX_REPLAYED = 200;

export interface Logged extends Omit<Operation, 'bytes' | 'inherited'> {
  /** The change that began this chain of undos and redos. */
  readonly first: { readonly id: string; readonly label: string };
}

/** A store's log, and the contents that it speaks of. */
export interface Past {
  /** Newest first. */
  readonly log: readonly Logged[];
  /** By path. Throws a refusal where the saved copies are damaged. */
  changesOf(id: string): ReadonlyMap<string, Change>;
  current(path: string): Uint8Array | null;
}

/** Undo is an ordinary plan, which keeps whatever was written since. */
export function planReversal(past: Past, id: string): Plan {
  return reverse(past, undoable(past.log, id));
}

/** By its id, or by the number that one of our ids starts with. */
export function operationIn(log: readonly Logged[], id: string): Logged {
  const numbered = /^\d+$/.test(id) ? new RegExp(`^0*${Number(id)}-[\\da-f]{4}$`) : null;
  const entry = log.find((other) => other.id === id || numbered?.test(other.id));
  if (!entry) throw new Refusal('not-found', `The log has no operation ${id}.`);
  return entry;
}

/** That operation, or a refusal that says why it cannot be undone. */
export function undoable(log: readonly Logged[], id: string): Logged {
  const entry = operationIn(log, id);
  if (entry.undone) throw new Refusal('nothing-to-do', `“${entry.label}” has already been undone.`);
  return entry;
}

function reverse(past: Past, entry: Logged): Plan {
  const recorded = past.changesOf(entry.id);
  const reverseFile = fileReverser(past, entry);
  const latestOf = (first: string | null): Logged | undefined => past.log.find((other) => other.first.id === first);
  const advice = (other: Logged): string => `Undo “${other.label}” (${other.id}) first.`;
  const changes: Change[] = [];
  const remarks: string[] = [];
  let overtaker: Logged | undefined;

  for (const { path } of (past.log.find((other) => other.id === entry.first.id) ?? entry).changes) {
    const own = recorded.get(path);
    const current = past.current(path);
    const outcome = reverseFile(path, current);
    if ('clash' in outcome) {
      const blocker = outcome.by === entry.first.id ? undoneBefore(past.log, entry, path) : latestOf(outcome.by);
      const isNew = own?.after === null && current && path !== INDEX_FILE;
      const way = blocker ? advice(blocker) : isNew ? 'Delete or rename the new file first.' : '';
      const why = `${outcome.clash} ${way}`.trim();
      throw new Refusal('clash', `“${entry.label}” cannot be undone without losing something: ${why}`);
    }
    if (!sameBytes(outcome.content, current)) {
      const traits = own && sameBytes(current, own.after) ? own.traits : undefined;
      changes.push({ path, before: current, after: outcome.content, traits });
    } else {
      overtaker ??= latestOf(outcome.by);
      if (!current && own?.before && own.after) remarks.push(`${path} has been deleted since, and stays deleted.`);
    }
  }
  if (changes.length > 0)
    return { label: `${entry.reverts ? 'Redo' : 'Undo'}: ${entry.first.label}`, changes, remarks, undoes: entry.id };
  const gone = `Nothing is left of “${entry.label}” to undo.`;
  throw overtaker ? new Refusal('clash', `${gone} ${advice(overtaker)}`) : new Refusal('nothing-to-do', gone);
}

/** A redo can need what an earlier change put there. This is the latest undo of such a change. */
function undoneBefore(log: readonly Logged[], entry: Logged, path: string): Logged | undefined {
  const earlier = log.slice(log.findIndex((other) => other.id === entry.first.id) + 1);
  const ids = new Set(earlier.filter((other) => other.changes.some((c) => c.path === path)).map((other) => other.id));
  return log.slice(0, log.length - earlier.length).find((other) => !other.undone && ids.has(other.first.id));
}

function fileReverser(past: Past, entry: Logged): (path: string, current: Uint8Array | null) => Reversal {
  const undone = new Set(past.log.filter((other) => other.undone).map((other) => other.id));
  const byPath = new Map<string, Logged[]>();
  for (const other of reachOf(past.log, entry)) for (const { path } of other.changes) addTo(byPath, path, other);

  return (path, current) => {
    const operations = byPath.get(path) ?? [];
    const saved = operations.slice(-MAX_REPLAYED).flatMap((operation) => {
      const change = savedChange(past, operation.id, path);
      return change ? [{ operation, change }] : [];
    });
    const played =
      saved.length === operations.length
        ? replay(stepsOf(saved, path, current), undone, entry.first.id, current)
        : null;
    if (played && ('content' in played || played.by !== null)) return played;
    // Another program's edit may have clashed at one time and have been taken back since.
    const own = past.changesOf(entry.id).get(path);
    const earlier = (): Change[] => saved.map(({ change }) => change);
    return own ? reverseDirectly(own, current, earlier) : { content: current, by: null };
  };
}

/** Oldest first: the operations since `entry` began, and since any other that one of those undid or redid. */
function reachOf(log: readonly Logged[], entry: Logged): Logged[] {
  const awaited = new Set([entry.first.id]);
  const reached: Logged[] = [];
  for (const other of log) {
    reached.push(other);
    awaited.add(other.first.id).delete(other.id);
    if (awaited.size === 0) break;
  }
  return reached.reverse();
}

/** Undos and redos are not steps. Whatever differs between two operations was written by another program. */
function stepsOf(
  saved: readonly { operation: Logged; change: Change }[],
  path: string,
  current: Uint8Array | null,
): Step[] {
  return saved.flatMap(({ operation, change }, i) => {
    const next = saved[i + 1];
    const between = { path, before: change.after, after: next ? next.change.before : current };
    return [
      ...(operation.id === operation.first.id ? [{ change, by: operation.id }] : []),
      ...(sameBytes(between.before, between.after) ? [] : [{ change: between, by: null }]),
    ];
  });
}

/** One damaged record need not block the undoing of another. */
function savedChange(past: Past, id: string, path: string): Change | undefined {
  try {
    return past.changesOf(id).get(path);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
