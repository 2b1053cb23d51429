import { documentOf, lineText } from '../memory/document.js';
import { fileAt, REACHES, type Reach, type Store } from '../memory/store.js';
import { lineTexts } from '../text/diff.js';

/** What a plan would do beyond its diff, found by comparing the store with its projection. */
export interface Effects {
  /** Notes that Claude would find less easily, or that would be listed but still not load. */
  readonly demoted: readonly { readonly file: string; readonly reach: Reach }[];
  /** Lines of the index that load now and would fall below the cutoff. */
  readonly droppedLines: readonly string[];
  /** Links to deleted notes that stay where they are. `inListing`: prose of the index or a hub. */
  readonly brokenLinks: readonly BrokenLink[];
}

export interface BrokenLink {
  readonly file: string;
  readonly line: number;
  readonly target: string;
  readonly text: string;
  readonly inListing: boolean;
}

export function effectsOf(now: Store, then: Store): Effects {
  const demoted = [...then.reach].flatMap(([file, reach]) => {
    const was = now.reach.get(file) ?? reach;
    const isWorse = REACHES.indexOf(reach) > REACHES.indexOf(was) || (was === 'orphan' && reach === 'past-cutoff');
    return isWorse ? [{ file, reach }] : [];
  });
  const wasLoaded = new Set(lineTexts(now.load.text));
  const stillLoaded = new Set(lineTexts(then.load.text));
  const cutOff = lineTexts(then.index?.source.text.slice(then.load.end) ?? '');
  const droppedLines = cutOff.filter((line) => line.trim() !== '' && wasLoaded.has(line) && !stillLoaded.has(line));
  return { demoted, droppedLines, brokenLinks: brokenLinks(now, then) };
}

function brokenLinks(now: Store, then: Store): BrokenLink[] {
  const isGone = (file: string | null | undefined): file is string => typeof file === 'string' && !then.notes.has(file);
  return [...now.links].flatMap(([file, links]) => {
    const holder = fileAt(then, file);
    if (!holder || !links.some((link) => isGone(link.file))) return [];
    const reported = new Set<string>();
    return holder.links.flatMap((link) => {
      const target = now.resolve(link, file)?.file;
      if (!isGone(target) || reported.has(`${link.line}:${target}`)) return [];
      reported.add(`${link.line}:${target}`);
      const text = lineText(documentOf(holder.source), link.line);
      return [{ file, line: link.line, target, text, inListing: now.listings.has(file) }];
    });
  });
}
