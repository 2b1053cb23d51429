import { similarity, wordsOf } from '../text/words.js';
import { hookReport, indexEntries, type Rule } from './rule.js';

export const hookRestatesDescription: Rule = {
  id: 'hook-restates-description',
  severity: 'advice',
  title: 'Hook restates the description',
  why: 'A hook can usually be shorter than the description: a cue for when to open the memory.',
  *check(store) {
    for (const entry of indexEntries(store)) {
      const { hook, note } = entry;
      if (similarity(new Set(wordsOf(hook)), new Set(wordsOf(note.description ?? ''))) < 0.9) continue;
      yield hookReport(store, entry, `The hook of ${note.file} repeats its description: “${hook}”`);
    }
  },
};
