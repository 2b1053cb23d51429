import { addTo, memoise } from '../collections.js';
import type { Note } from '../memory/note.js';
import { maskSecrets } from '../memory/secrets.js';
import { topicWords } from '../memory/topic-words.js';
import { sliceOf } from '../text/lines.js';
import { oneLine, shorten, similarity } from '../text/words.js';
import type { Detector } from './reason.js';
import { type Sentence, sentencesOf, splitSentences } from './sentences.js';

interface Claim extends Sentence {
  readonly stems: ReadonlySet<string>;
}

const LEAST_WORDS = 3;
const LEAST_SIMILARITY = 0.65;
const MAX_CLAIMS = 40;
/** A word in more sentences than this finds no candidates, which bounds the work for each note. */
const MAX_SPREAD = 40;

function claimsIn(text: string, sentences: readonly Sentence[]): Claim[] {
  return sentences
    .filter(({ role }) => role !== 'heading')
    .map((one) => ({ ...one, stems: new Set(topicWords(sliceOf(text, one)).map(({ stem }) => stem)) }))
    .filter(({ stems }) => stems.size >= LEAST_WORDS);
}

const claimsOf = memoise((note: Note) => claimsIn(note.source.text, sentencesOf(note).slice(0, MAX_CLAIMS)));

/** A note repeats an instruction if its description or opening does, or half of it. One shared aside is not enough. */
export const repeatsInstructions: Detector = ({ instructions }) => {
  const byStem = new Map<string, (Claim & { path: string; source: string })[]>();
  for (const { path, source } of instructions) {
    for (const claim of claimsIn(source, splitSentences(source))) {
      const rule = { ...claim, path, source };
      for (const stem of claim.stems) addTo(byStem, stem, rule);
    }
  }
  const closestTo = ({ stems }: Claim) => {
    const holders = [...stems].map((stem) => byStem.get(stem) ?? []).filter(({ length }) => length <= MAX_SPREAD);
    return [...new Set(holders.flat())]
      .map((rule) => ({ rule, score: similarity(stems, rule.stems) }))
      .filter(
        ({ rule, score }) =>
          score >= LEAST_SIMILARITY && Math.round((score * (stems.size + rule.stems.size)) / 2) >= LEAST_WORDS,
      )
      .sort((a, b) => b.score - a.score)[0]?.rule;
  };

  return (note) => {
    const claims = byStem.size > 0 ? claimsOf(note) : [];
    const opening = claims.find(({ role }) => role === 'body');
    const repeats = claims.flatMap((claim) => {
      const rule = closestTo(claim);
      return rule ? { claim, rule } : [];
    });
    const main = repeats.find(({ claim }) => claim.role === 'description' || claim === opening);
    const rule = (main ?? (repeats.length * 2 >= claims.length ? repeats[0] : undefined))?.rule;
    if (!rule) return [];
    const text = shorten(oneLine(maskSecrets(sliceOf(rule.source, rule))).replace(/^[-*+] /, ''), 300);
    return [
      {
        message: 'An instruction file already says much the same. Check that the two agree.',
        subject: rule.path,
        evidence: repeats.map(({ claim: { start, end } }) => ({ start, end })),
        quote: { path: rule.path, line: rule.line, text },
      },
    ];
  };
};
