import type { MemorySummary } from '../../lib/core/api.js';
import { compareText, groupBy } from '../../lib/core/collections.js';
import { INDEX_FILE, isMarkdown, stemOf } from '../../lib/core/memory/paths.js';
import { count, formatBytes } from '../../lib/core/text/words.js';
import { ago } from '../wording.js';

export type Row = { readonly heading: string; readonly members: readonly MemorySummary[] } | MemorySummary;

interface Order {
  readonly label: string;
  readonly compare?: (a: MemorySummary, b: MemorySummary) => number;
  /** The figure that a row shows while the list is in this order. */
  readonly figure?: (memory: MemorySummary) => string;
}

const age = (memory: MemorySummary): string => ago(memory.date) + (memory.dateSource === 'mtime' ? ' (mtime)' : '');
const inbound = (memory: MemorySummary): string => count(memory.inbound, 'link');

export const ORDERS: Readonly<Record<string, Order>> = {
  index: { label: 'By section' },
  oldest: { label: 'Oldest first', compare: (a, b) => compareText(a.date, b.date), figure: age },
  newest: { label: 'Newest first', compare: (a, b) => compareText(b.date, a.date), figure: age },
  largest: {
    label: 'Largest first',
    compare: (a, b) => b.bytes - a.bytes,
    figure: (memory) => formatBytes(memory.bytes),
  },
  'most-linked': { label: 'Most linked', compare: (a, b) => b.inbound - a.inbound, figure: inbound },
  'least-linked': { label: 'Least linked', compare: (a, b) => a.inbound - b.inbound, figure: inbound },
};

/** For one-line rows, where Markdown's marks would be noise. */
export function plainText(markdown: string): string {
  return markdown.replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1').replace(/`|\*\*|\[\[|\]\]/g, '');
}

export function titleOf({ title, name, file }: MemorySummary): string {
  const label = plainText(title ?? '').trim();
  return label && !isMarkdown(label) ? label : (name ?? stemOf(file));
}

/** In the index's own order the list is grouped by section; any other order runs across the whole store. */
export function arrange(memories: readonly MemorySummary[], order: Order | undefined): Row[] {
  if (order?.compare) return memories.toSorted(order.compare);
  const headingOf = ({ section, reach }: MemorySummary): string => {
    if (section === null) return reach === 'archived' ? 'Archive' : 'Not in the index';
    return section === INDEX_FILE ? 'In the index' : plainText(section);
  };
  return [...groupBy(memories, headingOf)].flatMap(([heading, members]) => [{ heading, members }, ...members]);
}
