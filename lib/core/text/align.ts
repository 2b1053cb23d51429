import { diffArrays } from 'diff/lib/diff/array.js';

/** Past this many edits the exact search takes seconds, and a greedy match serves. */
const MAX_EDITS = 1500;

/** For each item of `before`, its index in `after` or -1: a common subsequence, so the indexes rise. */
export function align(before: readonly string[], after: readonly string[]): number[] {
  const matches = before.map(() => -1);
  // Items that only one side has cannot match. Leaving them out makes bulk deletes and appends linear.
  const left = sharedIndexes(before, new Set(after));
  const right = sharedIndexes(after, new Set(before));
  const runs = diffArrays(
    left.map((i) => before[i]),
    right.map((i) => after[i]),
    { maxEditLength: MAX_EDITS },
  );
  if (!runs) return alignGreedily(before, after);
  let l = 0;
  let r = 0;
  for (const { added, removed, count } of runs) {
    if (!added && !removed) for (let i = 0; i < count; i++) matches[left[l + i] ?? 0] = right[r + i] ?? -1;
    if (!added) l += count;
    if (!removed) r += count;
  }
  return matches;
}

/** Items `start` to `end` of the old list became items `newStart` to `newEnd` of the new one. */
export interface Gap {
  readonly start: number;
  readonly end: number;
  readonly newStart: number;
  readonly newEnd: number;
}

export function gapsBetween(matches: readonly number[], newLength: number): Gap[] {
  const gaps: Gap[] = [];
  let start = 0;
  let newStart = 0;
  [...matches, newLength].forEach((match, i) => {
    if (match < 0) return;
    if (i > start || match > newStart) gaps.push({ start, end: i, newStart, newEnd: match });
    start = i + 1;
    newStart = match + 1;
  });
  return gaps;
}

function sharedIndexes(items: readonly string[], others: ReadonlySet<string>): number[] {
  return items.flatMap((item, i) => (others.has(item) ? [i] : []));
}

function alignGreedily(before: readonly string[], after: readonly string[]): number[] {
  const firstAt = new Map(after.map((item, i) => [item, i] as const).reverse());
  let next = 0;
  return before.map((item) => {
    const match = after[next] === item ? next : (firstAt.get(item) ?? -1);
    if (match < next) return -1;
    next = match + 1;
    return match;
  });
}
