import { memoise } from '../collections.js';
import { classifyLines } from '../memory/blocks.js';
import { readHeader } from '../memory/header.js';
import type { Note } from '../memory/note.js';
import { type Range, sliceOf, splitLines } from '../text/lines.js';

export interface Sentence extends Range {
  /** As long as its range, with code and addresses blanked out. */
  readonly words: string;
  readonly line: number;
  readonly role: 'description' | 'heading' | 'body';
}

const MAX_TEXT = 200_000;
const MAX_SENTENCE = 1000;
const NOT_PROSE = /`[^`\n]{1,300}`|\[\[[^\]\n]{1,200}\]\]|\]\([^)\n]{1,300}\)|https?:\/\/\S{1,500}/g;
const SENTENCE = new RegExp(
  String.raw`\S[^]{0,${MAX_SENTENCE}}?(?:[.!?](?=[*"”)]{0,3}\s+[^\sa-z\d])[*"”)]{0,3}|[。！？]|$)|\S[^]{${MAX_SENTENCE}}`,
  'g',
);
const DESCRIPTION = /^\s*description:\s*["']?/;

/** The description and the prose of a Markdown file. A sentence runs on over wrapped lines. */
export function splitSentences(whole: string): Sentence[] {
  const text = whole.slice(0, MAX_TEXT);
  const plain = splitLines(text);
  const passages: { start: number; end: number; line: number; role: Sentence['role'] }[] = [];
  let isOpen = false;
  for (const [i, line] of classifyLines(text, plain, readHeader(text, plain)?.end ?? 0).entries()) {
    const { kind, start, end } = line;
    const last = passages.at(-1);
    const label = kind === 'header' && DESCRIPTION.exec(sliceOf(text, line));
    if (label) passages.push({ start: start + label[0].length, end, line: i + 1, role: 'description' });
    else if (kind === 'text' && isOpen && last) last.end = end;
    else if (['text', 'item', 'row', 'heading'].includes(kind))
      passages.push({ start, end, line: i + 1, role: kind === 'heading' ? 'heading' : 'body' });
    isOpen = kind === 'text' || kind === 'item';
  }
  return passages.flatMap(({ start, end, line, role }) => {
    const prose = text.slice(start, end).replace(NOT_PROSE, (code) => '·'.repeat(code.length));
    return [...prose.matchAll(SENTENCE)].map(({ 0: words, index }) => ({
      start: start + index,
      end: start + index + words.length,
      words,
      line,
      role,
    }));
  });
}

export const sentencesOf = memoise((note: Note): Sentence[] => splitSentences(note.source.text));
