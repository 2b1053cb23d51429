import type { Store } from '../memory/store.js';
import { topicWords } from '../memory/topic-words.js';
import { searcher, termsOf } from '../search/search.js';
import { foldText, UNSPACED, wordsOf } from '../text/words.js';
import { archivedMemories, cleanTags, memoryOf, type SavedMemory, savedMemories } from './memory.js';

/** More than a word in the name counts for, since a tag is chosen to be found by. */
const TAG_SCORE = 10;

export function withAnyTag(memories: readonly SavedMemory[], tags: readonly string[]): SavedMemory[] {
  const wanted = new Set(cleanTags(tags).map(foldText));
  return memories.filter((memory) => memory.tags.some((tag) => wanted.has(foldText(tag))));
}

/** Memories that hold any of the terms, those with most of them first. Facts in the index itself are found too. */
export function searchMemories(
  store: Store,
  terms: readonly string[],
  archived: boolean,
): { hits: SavedMemory[]; inArchive: number } {
  const shelved = archivedMemories(store);
  const active = [...savedMemories(store), ...(store.index ? [memoryOf(store.index)] : [])];
  const scores = new Map<SavedMemory, { terms: number; score: number }>();
  for (const term of terms) {
    const inText = new Map(searcher([term])(store).map(({ note, score }) => [note, score]));
    for (const memory of [...active, ...shelved]) {
      const isTagged = memory.tags.map(foldText).some((tag) => tag === term || wordsOf(tag).includes(term));
      const score = (inText.get(memory.note) ?? 0) + (isTagged ? TAG_SCORE : 0);
      const sum = scores.get(memory) ?? { terms: 0, score: 0 };
      if (score > 0) scores.set(memory, { terms: sum.terms + 1, score: sum.score + score });
    }
  }
  const wanted = new Set(archived ? shelved : active);
  const hits = [...scores]
    .filter(([memory]) => wanted.has(memory))
    .sort(([, a], [, b]) => b.terms - a.terms || b.score - a.score)
    .map(([memory]) => memory);
  return { hits, inArchive: archived ? 0 : scores.size - hits.length };
}

/** Nearly every memory has a "the" or an "is", so such words count only where there is no other. */
export function tellingTerms(query: string): string[] {
  const terms = termsOf(query);
  const isGrammar = (term: string): boolean =>
    /^(?:[aiвикосу]|a[nst]|b[ey]|do|i[fnst]|my|o[fnr]|so|to|we|на|не|по)$/.test(term) ||
    (/^\p{L}{3,}$/u.test(term) && !UNSPACED.test(term) && topicWords(term).length === 0);
  const kept = terms.filter((term) => !isGrammar(term));
  return kept.length > 0 ? kept : terms;
}
