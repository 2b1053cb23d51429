import { align, gapsBetween } from './align.js';
import { lineTexts } from './lines.js';

export interface DiffLine {
  readonly kind: 'same' | 'removed' | 'added';
  /** In the new text for an added line, else in the old one. */
  readonly line: number;
  readonly text: string;
}

const CONTEXT_LINES = 2;

/** The changed lines with a little context, in runs. */
export function diffHunks(before: string, after: string): DiffLine[][] {
  const [old, next] = [lineTexts(before), lineTexts(after)];
  const gaps = gapsBetween(align(old, next), next.length);
  const hunks: DiffLine[][] = [];
  let shown = -1;
  gaps.forEach((gap, i) => {
    const from = Math.max(gap.start - CONTEXT_LINES, shown, 0);
    if (from > shown) hunks.push([]);
    const add = (kind: DiffLine['kind'], lines: string[], start: number, end: number): void => {
      for (let at = start; at < end; at++) hunks.at(-1)?.push({ kind, line: at + 1, text: lines[at] ?? '' });
    };
    shown = Math.min(gap.end + CONTEXT_LINES, gaps[i + 1]?.start ?? old.length);
    add('same', old, from, gap.start);
    add('removed', old, gap.start, gap.end);
    add('added', next, gap.newStart, gap.newEnd);
    add('same', old, gap.end, shown);
  });
  return hunks;
}
