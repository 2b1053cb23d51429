import { memoise } from '../collections.js';
import { stemOf, withoutTypePrefix } from '../memory/paths.js';
import { topicWords } from '../memory/topic-words.js';
import { withoutSecrets } from '../plans/redact-secrets.js';
import { foldText, oneLine, shorten, UNSPACED } from '../text/words.js';
import { type Block, type Outline, type Part, partsOver } from './outline.js';

/** Reads what blocks are about. Every word that it gives is taken from them. */
export interface Topics {
  /** By stem: the word as it is spelt, and more weight where it is in a title than in a hook. */
  of(block: Block): ReadonlyMap<string, { readonly word: string; readonly weight: number }>;
  /** A list of at most `room` units that tells the blocks from the rest of the index, leaving out what `title` says. */
  name(blocks: readonly Block[], home: Part, title: string, room: number): string;
}

const TITLE_WEIGHT = 3;
const MAX_SCANNED = 600;
const MAX_WORD = 30;
const LEAST_TOPICS = 4;
const MAX_TOPICS = 14;

/** Text that can stand in a new line without making a link, a comment or a pin of its own. */
export function plainWords(markdown: string): string {
  const words = shorten(withoutSecrets(markdown.slice(0, 4 * MAX_SCANNED)), MAX_SCANNED)
    .replace(/\]\([^)]*\)|<!--|-->|📌|\.md\b/giu, ' ')
    .replace(/[[\]`*<>|\\]|^[#\s]+|(?<![\p{L}\p{N}])_+|_+(?![\p{L}\p{N}])/gu, '');
  return oneLine(words).replace(/[\s:：#]+$/, '');
}

export function readTopics(outline: Outline): Topics {
  const titlesOf = (block: Block): string[] =>
    block.pointers.flatMap(({ entry, label, wanted }) => {
      if (!entry) return [];
      const isFileName = !label || /\.md$/i.test(label);
      return plainWords(isFileName ? withoutTypePrefix(stemOf(wanted)).replace(/[-_]+/g, ' ') : label);
    });
  const of = memoise((block: Block) => {
    const found = new Map<string, { word: string; weight: number }>();
    const add = (text: string, weight: number): void => {
      const spellings = new Map(text.match(/[\p{L}\p{N}\p{M}]+/gu)?.map((word) => [foldText(word), word]));
      for (const { word, stem } of topicWords(text))
        if (!found.has(stem) && !/^\d/.test(word) && word.length <= MAX_WORD)
          found.set(stem, { word: uncapitalised(spellings.get(word) ?? word), weight });
    };
    add(titlesOf(block).join(' '), TITLE_WEIGHT);
    if (!block.isEntry) add(plainWords(block.part.title), TITLE_WEIGHT);
    add(plainWords(block.lines.map(outline.textOf).join(' ')), 1);
    return found;
  });
  const spread = memoise(({ blocks }: Outline) => {
    const counts = new Map<string, number>();
    for (const block of blocks) for (const stem of of(block).keys()) counts.set(stem, (counts.get(stem) ?? 0) + 1);
    return counts;
  });

  function keywords(blocks: readonly Block[], title: string): string[] {
    const said = new Set(topicWords(title).map(({ stem }) => stem));
    const holders = new Map<string, { word: string; blocks: Block[] }>();
    for (const block of blocks)
      for (const [stem, { word }] of of(block)) {
        if (said.has(stem)) continue;
        const known = holders.get(stem) ?? { word, blocks: [] };
        known.blocks.push(block);
        holders.set(stem, known);
      }
    // A block counts for less with each word that stands for it, so that the list spreads over all of them.
    const named = new Map<Block, number>();
    const words: string[] = [];
    let first = 0;
    while (words.length < MAX_TOPICS && holders.size > 0) {
      let best = { stem: '', score: -1 };
      for (const [stem, holder] of holders) {
        const weight = holder.blocks.reduce(
          (sum, block) => sum + (of(block).get(stem)?.weight ?? 0) / 4 ** (named.get(block) ?? 0),
          0,
        );
        // Very short words and codes tell a reader less.
        const clarity = /^\p{Ll}{1,3}$|\d/u.test(holder.word) ? 0.25 : 1;
        const score = weight * clarity * Math.log((outline.blocks.length + 1) / (spread(outline).get(stem) ?? 1));
        if (score > best.score) best = { stem, score };
      }
      first ||= best.score;
      if (words.length >= LEAST_TOPICS && best.score < first / 20) break;
      const chosen = holders.get(best.stem);
      for (const block of chosen?.blocks ?? []) named.set(block, (named.get(block) ?? 0) + 1);
      words.push(chosen?.word ?? '');
      holders.delete(best.stem);
    }
    return words;
  }

  return {
    of,
    name(blocks, home, title, room) {
      const subheading = (block: Block): string[] => {
        const chain = partsOver(block.part);
        return [plainWords(chain[chain.indexOf(home) - 1]?.title ?? '')];
      };
      const titles = [...new Set(blocks.flatMap((block) => (block.isEntry ? titlesOf(block) : subheading(block))))];
      const whole = titles.filter(Boolean);
      const covers = whole.length > 0 && whole.length * 2 > titles.length;
      // Pairs of characters, which stand in for words where a script has no spaces, are no use to a reader.
      if (covers && (whole.join('; ').length <= room || UNSPACED.test(whole.join(''))))
        return listWithin(whole, '; ', room);
      const opening = plainWords(outline.textOf(blocks[0]?.lines[0] ?? 0).replace(/^\s*[-*+] /, ''));
      return UNSPACED.test(opening) ? shorten(opening, room) : listWithin(keywords(blocks, title), ', ', room);
    },
  };
}

function uncapitalised(word: string): string {
  return /^\p{Lu}\P{Lu}+$/u.test(word) ? word.toLowerCase() : word;
}

export function listWithin(items: readonly string[], joiner: string, room: number): string {
  let list = shorten(items[0] ?? '', room);
  for (const item of items.slice(1)) if (list.length + joiner.length + item.length <= room) list += joiner + item;
  return list;
}
