import { getDefaults, Lexer, type Token, Tokenizer, type Tokens } from 'marked';
import type { Range } from '../text/lines.js';

/** Notes how far from the end each HTML block starts, since the lexer's tokens carry no positions. */
class LocatingTokenizer extends Tokenizer {
  readonly remaining = new Map<Token, number>();

  override html(source: string): Tokens.HTML | undefined {
    const token = super.html(source);
    if (token) this.remaining.set(token, source.length);
    return token;
  }
}

/**
 * What Claude Code drops from LF-only text as top-level block comments. It uses this same lexer,
 * so comments that are inline, nested, quoted, in code or unclosed stay.
 */
export function blockComments(text: string): Range[] {
  const tokenizer = new LocatingTokenizer();
  const tokens = new Lexer({ ...getDefaults(), gfm: false, tokenizer }).blockTokens(text, []);
  return tokens.flatMap((token) => {
    const remaining = tokenizer.remaining.get(token);
    if (remaining === undefined || !token.raw.trimStart().startsWith('<!--')) return [];
    const start = text.length - remaining;
    const comments: Range[] = [];
    let rest = '';
    let position = 0;
    for (let open = token.raw.indexOf('<!--'); open >= 0; open = token.raw.indexOf('<!--', position)) {
      const close = token.raw.indexOf('-->', open + 4);
      if (close < 0) break;
      rest += token.raw.slice(position, open);
      position = close + 3;
      comments.push({ start: start + open, end: start + position });
    }
    const isAllComment = comments.length > 0 && (rest + token.raw.slice(position)).trim() === '';
    return isAllComment ? [{ start, end: start + token.raw.length }] : comments;
  });
}
