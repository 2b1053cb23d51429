import { align, type Gap, gapsBetween } from './align.js';
import { mergeWords } from './merge-line.js';

interface Hunk extends Pick<Gap, 'start' | 'end'> {
  readonly insert: string;
  readonly isDraft: boolean;
}

/**
 * Joins a draft with what was written to its file since `base` was opened. It is stricter than the merge behind
 * undo, which follows lines that have moved: here a person is at hand to choose.
 */
export function mergeDraft(base: string, draft: string, current: string): { text: string } | { clash: string } {
  // With a line break added to each, the last line is like any other.
  const linesOf = (text: string): string[] => text.split('\n').map((line) => `${line}\n`);
  const lines = linesOf(base);
  const hunksTo = (text: string, isDraft: boolean): Hunk[] => {
    const next = linesOf(text);
    return gapsBetween(align(lines, next), next.length).map(({ start, end, newStart, newEnd }) => ({
      start,
      end,
      insert: next.slice(newStart, newEnd).join(''),
      isDraft,
    }));
  };
  const hunks = [...hunksTo(current, false), ...hunksTo(draft, true)].sort(
    (a, b) => a.start - b.start || a.end - b.end,
  );
  const regions: { start: number; end: number; hunks: Hunk[] }[] = [];
  for (const hunk of hunks) {
    const last = regions.at(-1);
    const twin = last?.hunks.at(-1);
    if (twin?.start === hunk.start && twin.end === hunk.end && twin.insert === hunk.insert) continue;
    if (last && hunk.start < last.end) {
      last.end = Math.max(last.end, hunk.end);
      last.hunks.push(hunk);
    } else regions.push({ start: hunk.start, end: hunk.end, hunks: [hunk] });
  }

  const weave = (start: number, end: number, parts: readonly Omit<Hunk, 'isDraft'>[]): string =>
    parts.map((part, i) => lines.slice(parts[i - 1]?.end ?? start, part.start).join('') + part.insert).join('') +
    lines.slice(parts.at(-1)?.end ?? start, end).join('');
  const settled: Omit<Hunk, 'isDraft'>[] = [];
  for (const { start, end, hunks: own } of regions) {
    const sideOf = (isDraft: boolean): string =>
      weave(
        start,
        end,
        own.filter((hunk) => hunk.isDraft === isDraft),
      );
    const old = weave(start, end, []);
    const insert = own.length === 1 ? own[0]?.insert : mergeWords(old, sideOf(true), sideOf(false));
    if (typeof insert !== 'string') return { clash: sideOf(false) || old };
    settled.push({ start, end, insert });
  }
  return { text: weave(0, lines.length, settled).replace(/\n$/, '') };
}
