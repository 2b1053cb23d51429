import type { BlockLine } from './blocks.js';

const DEFINITION = /^ {0,3}\[([^[\]^][^[\]]{0,200})\]:[ \t]*<?([^<>#\s][^<>#"']{0,500}?\.md)(?:[#>\s].*)?$/i;
const SECOND_BRACKETS = /\[([^[\]\r\n]{0,200})\]/y;
const MAX_LABEL = 200;

/** Lines such as `[style]: style.md`, which give the targets of links written `[text][style]`. */
export interface Definitions {
  readonly targets: ReadonlyMap<string, string>;
  readonly lines: ReadonlySet<BlockLine>;
}

export function readDefinitions(text: string, lines: readonly BlockLine[]): Definitions {
  const targets = new Map<string, string>();
  const defining = new Set<BlockLine>();
  for (const line of text.includes(']:') ? lines : []) {
    const [, label, target] = (line.kind === 'text' && DEFINITION.exec(text.slice(line.start, line.end))) || [];
    if (!label || !target) continue;
    if (!targets.has(keyOf(label))) targets.set(keyOf(label), target);
    defining.add(line);
  }
  return { targets, lines: defining };
}

/** Reads `[text][label]`, `[label][]` or `[label]`, whose first brackets are at `opener` and `closer`. */
export function readReference(
  text: string,
  opener: number,
  closer: number,
  { targets }: Definitions,
): { end: number; target: string } | null {
  if (targets.size === 0) return null;
  SECOND_BRACKETS.lastIndex = closer + 1;
  const [second = '', label] = SECOND_BRACKETS.exec(text) ?? [];
  const target = targets.get(keyOf(label || (closer - opener > MAX_LABEL ? '' : text.slice(opener + 1, closer))));
  return target ? { end: closer + 1 + second.length, target } : null;
}

function keyOf(label: string): string {
  return label.trim().toLowerCase().replace(/\s+/g, ' ');
}
