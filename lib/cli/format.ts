import type { Meter } from '../core/memory/load.js';
import { usage } from '../core/memory/meter-text.js';
import type { Severity } from '../core/rules/finding.js';
import { formatNumber, shorten } from '../core/text/words.js';
import { lineWidth, type Piece, print, type Style, styled } from './terminal.js';

export const SEVERITY_STYLE: Readonly<Record<Severity, Style>> = { error: 'red', warning: 'yellow', advice: 'dim' };

export function describeMeter(meter: Meter): string {
  return `${usage(meter, 'lines')}, ${usage(meter, 'units')}, about ${formatNumber(meter.tokens)} tokens`;
}

export function shortPath(path: string, home: string): string {
  return path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

const MAX_PADDING = 48;

/** Aligned columns. With `cutLast`, the last is cut to fit a terminal. */
export function printTable(headings: readonly string[], rows: readonly (readonly Piece[])[], cutLast = false): void {
  const textOf = (cell: Piece | undefined): string => (typeof cell === 'object' ? cell.text : (cell ?? ''));
  const all = [headings.map((heading) => styled('dim', heading)), ...rows];
  const widths = headings.map((_, i) =>
    Math.min(
      MAX_PADDING,
      all.reduce((most, row) => Math.max(most, textOf(row[i]).length), 0),
    ),
  );
  for (const row of all) {
    let used = 0;
    const cells = row.map((cell, i) => {
      const last = cutLast ? shorten(textOf(cell), Math.max(20, lineWidth() - used)) : textOf(cell);
      const text = i === row.length - 1 ? last : `${textOf(cell).padEnd(widths[i] ?? 0)}  `;
      used += text.length;
      return typeof cell === 'object' ? styled(cell.style, text) : text;
    });
    print(...cells);
  }
}
