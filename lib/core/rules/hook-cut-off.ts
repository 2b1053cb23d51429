import { oneLine } from '../text/words.js';
import { hookReport, indexEntries, type Rule } from './rule.js';

const TRAILS_OFF = /(?:…|\.\.\.|[,、，(]| (?:the|an?|and|or|but|of|because|whose|than))$/;

export const hookCutOff: Rule = {
  id: 'hook-cut-off',
  severity: 'advice',
  title: 'Hook cut mid-sentence',
  why: 'Half a sentence can say the opposite of the whole.',
  *check(store) {
    for (const entry of indexEntries(store)) {
      const { hook, note, pointer } = entry;
      if (pointer.entry?.lastLine !== pointer.line || !isCut(hook, oneLine(note.description ?? ''))) continue;
      yield hookReport(store, entry, `The hook of ${note.file} stops short: “${hook}”`);
    }
  },
};

function isCut(hook: string, description: string): boolean {
  const stopsMidWord =
    hook.length >= 20 && description.startsWith(hook) && /^[a-zа-я]{2}/i.test(description.slice(hook.length - 1));
  const leavesOpen = hook.split('(').length > hook.split(')').length || hook.split('`').length % 2 === 0;
  return TRAILS_OFF.test(hook.slice(-10)) || stopsMidWord || leavesOpen;
}
