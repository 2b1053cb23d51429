import { getDefaults, Lexer, type Token, Tokenizer, type Tokens } from 'marked';
import type { Range } from '../text/lines.js';

// The lexer is quadratic on some texts and recurses on nested ones. Real indexes stay far inside these bounds.
const MAX_LEXED_UNITS = 200_000;
const LONG_GAP = /(?<!\s)\s{400}/;
const MAX_WORK = 10_000_000;
const MAX_NESTING = 40;

class TooCostly extends Error {}

/** Notes how far from the end each HTML block starts, since the lexer's tokens carry no positions. */
class LocatingTokenizer extends Tokenizer {
  readonly remaining = new Map<Token, number>();
  #work = 0;

  override html(source: string): Tokens.HTML | undefined {
    const token = super.html(source);
    if (token) this.remaining.set(token, source.length);
    return token;
  }

  /** This is tried first for every block, and the rules after it may each read on to the next blank line. */
  override space(source: string): Tokens.Space | undefined {
    this.#spend(100 + untilBlankLine(source).length);
    return super.space(source);
  }

  /** A quote's lines are copied once more for each line that continues it without a `>`. */
  override blockquote(source: string): Tokens.Blockquote | undefined {
    if (/^ {0,3}>/.test(source)) this.#spend(untilBlankLine(source).split('\n').length ** 2);
    return super.blockquote(source);
  }

  #spend(work: number): void {
    this.#work += work;
    if (this.#work > MAX_WORK) throw new TooCostly();
  }
}

function untilBlankLine(source: string): string {
  return source.slice(0, source.indexOf('\n\n') + 1 || source.length);
}

class ShallowLexer extends Lexer {
  #depth = 0;

  override blockTokens<T extends Token[]>(source: string, tokens?: T, clipped?: boolean): T {
    if (++this.#depth > MAX_NESTING) throw new TooCostly();
    const result = super.blockTokens(source, tokens, clipped);
    this.#depth--;
    return result as T;
  }
}

/**
 * What Claude Code drops from LF-only text as top-level block comments. It uses this same lexer,
 * so comments that are inline, nested, quoted, in code or unclosed stay.
 */
export function blockComments(text: string): Range[] {
  if (!/^ {0,3}<!--/m.test(text)) return [];
  return (lexedBlocks(text) ?? scannedBlocks(text)).flatMap((block) => commentsIn(text, block));
}

/** The block tokens of LF-only text, or null for one that the lexer cannot read in reasonable time. */
export function lexBlocks(text: string, tokenizer = new LocatingTokenizer()): Token[] | null {
  if (text.length > MAX_LEXED_UNITS || LONG_GAP.test(text)) return null;
  try {
    return new ShallowLexer({ ...getDefaults(), gfm: false, tokenizer }).blockTokens<Token[]>(text, []);
  } catch (error) {
    if (error instanceof TooCostly) return null;
    throw error;
  }
}

/** The blocks that open with a comment. */
function lexedBlocks(text: string): Range[] | undefined {
  const tokenizer = new LocatingTokenizer();
  return lexBlocks(text, tokenizer)?.flatMap((token) => {
    const remaining = tokenizer.remaining.get(token);
    if (remaining === undefined || !token.raw.trimStart().startsWith('<!--')) return [];
    return [{ start: text.length - remaining, end: text.length - remaining + token.raw.length }];
  });
}

/** A linear stand-in for the lexer: comments that open a line, outside fenced code. */
function scannedBlocks(text: string): Range[] {
  const blocks: Range[] = [];
  const opener = /^(?:<!--| {0,3}(`{3,}(?=[^`\n]*$)|~{3,}))/gm;
  const closer = /-->[^\n]*\n*/g;
  let fence = '';
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    const [, marks] = match;
    if (marks) fence = fence === '' ? marks : marks.startsWith(fence) ? '' : fence;
    else if (!fence) {
      closer.lastIndex = match.index + 2;
      if (!closer.test(text)) break;
      blocks.push({ start: match.index, end: closer.lastIndex });
      opener.lastIndex = closer.lastIndex;
    }
  }
  return blocks;
}

/** A block that holds nothing else goes whole, with the blank lines after it. */
function commentsIn(text: string, block: Range): Range[] {
  const raw = text.slice(block.start, block.end);
  const comments: Range[] = [];
  let rest = '';
  let position = 0;
  for (let open = raw.indexOf('<!--'); open >= 0; open = raw.indexOf('<!--', position)) {
    const close = raw.indexOf('-->', open + 4);
    if (close < 0) break;
    rest += raw.slice(position, open);
    position = close + 3;
    comments.push({ start: block.start + open, end: block.start + position });
  }
  return comments.length > 0 && (rest + raw.slice(position)).trim() === '' ? [block] : comments;
}
