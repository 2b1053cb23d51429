import { getDefaults, Lexer, type Token } from 'marked';
import { lexBlocks } from '../memory/comments.js';
import { sliceOf, splitLines } from '../text/lines.js';

/** How many imports deep Claude Code follows. */
export const MAX_HOPS = 4;

const TEXT_EXTENSIONS = new Set(
  `md txt text json yaml yml toml xml csv html htm css scss sass less js jsx mjs cjs ts tsx mts cts py pyi rb go rs java
  kt kts scala c h cc cpp hpp cs swift sh bash zsh fish ps1 bat env ini cfg conf config properties sql graphql gql proto
  vue svelte astro php pl lua r dart ex exs erl clj hs ml cmake gradle rst adoc org tex lock log diff patch`.split(
    /\s+/,
  ),
);
const MENTION = /(?:^|\s)@((?:[^\s\\]|\\ ){1,4096})/g;
/** All that can hide a mention, or start or end one in the middle of a word. */
const MARKUP = /[`~<>*_[\]\\&\t]| {4}/;
/** The inline lexer is quadratic on some texts, so a longer run of text is searched as it is. */
const MAX_INLINE = 4000;

/** A file with no extension can be imported; one with an extension only if that is on the client's list. */
export function isImportable(fileName: string): boolean {
  const extension = /.\.([^.]+)$/.exec(fileName)?.[1];
  return extension === undefined || TEXT_EXTENSIONS.has(extension.toLowerCase());
}

/** The `@path` imports of an instruction file's body, in order and as written. */
export function importsOf(body: string): string[] {
  if (!body.includes('@')) return [];
  const plain = upToLastMention(body.replace(/\r\n?/g, '\n'));
  const blocks = MARKUP.test(plain) ? lexBlocks(plain) : null;
  // Too plain or too large for the lexer: all but fenced code is taken for text.
  const runs = blocks ? textRuns(blocks) : plain.split(/^ {0,3}(?:```|~~~).*$/m).filter((_, i) => i % 2 === 0);
  const mentions = runs.flatMap((run) => [...run.matchAll(MENTION)].map(([, path = '']) => pathOf(path)));
  return [...new Set(mentions.filter((path) => /^(?:~\/|\/.|[A-Za-z\d._-])/.test(path)))];
}

/** Lexing is slow and imports mostly stand at the top. Only a comment or a link's definition could reach back to them. */
function upToLastMention(text: string): string {
  const gap = text.indexOf('\n\n', text.lastIndexOf('@'));
  return gap < 0 || text.includes('-->', gap) || text.includes(']:', gap) ? text : text.slice(0, gap + 2);
}

/** The line of each `@path` in a file: its first outside code, or failing that its first anywhere. */
export function mentionLines(source: string): Map<string, number> {
  const inText = new Map<string, number>();
  const inCode = new Map<string, number>();
  let isFenced = false;
  for (const [i, line] of splitLines(source).entries()) {
    const text = sliceOf(source, line);
    if (/^\s*(?:```|~~~)/.test(text)) isFenced = !isFenced;
    for (const [part, run] of text.includes('@') ? text.split('`').entries() : []) {
      const lines = isFenced || part % 2 === 1 ? inCode : inText;
      for (const [, mention = ''] of run.replace(/\*|[[_>]@|\]\(/g, spaced).matchAll(MENTION))
        if (!lines.has(pathOf(mention))) lines.set(pathOf(mention), i + 1);
    }
  }
  return new Map([...inCode, ...inText]);
}

/** Emphasis and links start a run of text, as white space does. */
function spaced(markup: string): string {
  return markup.endsWith('@') ? ' @' : ' ';
}

/**
 * Whether an `@word` that names no file was meant as an import. The client tries them all, and most are handles,
 * packages, decorators, domains or path aliases.
 */
export function importIntent(written: string): 'sure' | 'possible' | 'prose' {
  if (/[(){}<>*$"'=@]/.test(written)) return 'prose';
  if (/^\.\.?\/.|\.(?:md|mdx|mdc|markdown|txt)$/i.test(written)) return 'sure';
  if (written.startsWith('~/')) return written.startsWith('~/.') ? 'sure' : 'possible';
  const extension = /[^/]\.([a-z]+)$/.exec(written)?.[1] ?? '';
  if (written.startsWith('/') || !TEXT_EXTENSIONS.has(extension)) return 'prose';
  return written.includes('/') || /^(?:json|ya?ml|toml|xml|csv|rst|sql|tsx?|py)$/.test(extension)
    ? 'possible'
    : 'prose';
}

function pathOf(mention: string): string {
  const [path = ''] = mention.replaceAll('\\ ', ' ').split('#');
  return path.replace(/(\.[A-Za-z\d]+)[.,:;?!)\]]{1,20}$/, '$1');
}

/** The text of a list item is searched whole as well, which is why a code span there protects less. */
function textRuns(tokens: readonly Token[], isBlock = true): string[] {
  return tokens.flatMap((token): string[] => {
    if (!token.raw.includes('@')) return [];
    switch (token.type) {
      case 'html':
        return /^\s*<!--/.test(token.raw)
          ? [token.raw.slice(token.raw.lastIndexOf('-->') + 3)].filter(() => token.raw.includes('-->'))
          : [];
      case 'list':
        return textRuns(token.items);
      case 'list_item':
      case 'blockquote':
        return textRuns(token.tokens ?? []);
      case 'paragraph':
      case 'heading':
        return inlineRuns(token.text);
      case 'text':
        return [token.text, ...(isBlock ? inlineRuns(token.text) : [])];
      default:
        return 'tokens' in token ? textRuns(token.tokens ?? [], false) : [];
    }
  });
}

function inlineRuns(text: string): string[] {
  if (text.length > MAX_INLINE) return [text];
  return textRuns(new Lexer({ ...getDefaults(), gfm: false }).inlineTokens(text), false);
}
