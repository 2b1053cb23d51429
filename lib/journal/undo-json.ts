import { Refusal } from '../core/errors.js';
import type { Change } from '../core/plans/plan.js';
import { holdSameValues, rebaseJson } from '../core/plans/rebase-json.js';
import type { Logged, Past } from '../core/plans/undo.js';
import { sameBytes } from '../core/text/source.js';
import { isJson } from './merge.js';

/**
 * Takes an operation's JSON files back key by key. In the past that this gives, each such file has one change, from
 * what it should hold to what it holds now, so that planning the undo has no lines of it to merge.
 */
export function withJsonReversed(past: Past, entry: Logged): Past {
  const own = [...past.changesOf(entry.id).values()].filter(({ path }) => isJson(path));
  if (own.length === 0) return past;
  const settled = new Map(own.map((change) => [change.path, settle(past, entry, change)]));
  return {
    log: past.log,
    current: (path) => (settled.get(path) ?? { after: past.current(path) }).after,
    changesOf(id) {
      const others = [...past.changesOf(id)].filter(([path]) => !isJson(path));
      return new Map(id === entry.id ? [...others, ...settled] : others);
    },
  };
}

function settle(past: Past, entry: Logged, change: Change): Change {
  const { path, before, after } = change;
  const current = past.current(path);
  if (sameBytes(current, after)) return change;
  try {
    const merged = rebaseJson({ path, before: after, after: before }, current);
    if (sameBytes(merged, current)) return { path, before: current, after: current };
    // A form that the file once had, so that undoing everything in any order restores every byte.
    const known = earlierForms(past, path, current).findLast((form) => holdSameValues(form, merged));
    return { path, before: known === undefined ? merged : known, after: current };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal('clash', `“${entry.label}” cannot be undone without losing something: ${error.message}`);
  }
}

/** Newest first, back to the last time that another program wrote to the file. */
function earlierForms(past: Past, path: string, current: Uint8Array | null): (Uint8Array | null)[] {
  const forms = [current];
  try {
    for (const { id } of past.log.filter(({ changes }) => changes.some((change) => change.path === path))) {
      const change = past.changesOf(id).get(path);
      if (!change || !sameBytes(change.after, forms.at(-1) ?? null)) break;
      forms.push(change.before);
    }
  } catch (error) {
    // One damaged record need not block the undoing of another.
    if (!(error instanceof Refusal)) throw error;
  }
  return forms;
}
