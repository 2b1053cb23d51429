// Markdown is parsed off the main thread, because some inputs take the parser minutes and must be stoppable.
import { Marked } from '/vendor/marked.js';

const escapeHtml = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** For marked, `false` means "use the built-in rule" and `undefined` means "not this kind of token". */
const onlyIf = (applies: boolean): false | undefined => (applies ? false : undefined);

const marked = new Marked({
  gfm: true,
  tokenizer: {
    // Notes write placeholders such as <branch>, so HTML is shown as the text that it is.
    html: (source) => onlyIf(/^ {0,3}<!--/.test(source)),
    tag: (source) => onlyIf(source.startsWith('<!--')),
    // One tilde means "about" or a home folder far more often than it strikes through.
    del: (source) => onlyIf(source.startsWith('~~')),
  },
  renderer: {
    html: ({ text, block }) =>
      block ? `<p><small>${escapeHtml(text)}</small></p>` : `<small>${escapeHtml(text)}</small>`,
    image: ({ href, text }) => `<a href="${escapeHtml(href)}">image: ${escapeHtml(text || href)}</a>`,
    checkbox: ({ checked }) => (checked ? '☑' : '☐'),
  },
});

addEventListener('message', ({ data }: MessageEvent<string>) => {
  try {
    postMessage(marked.parse(data, { async: false }));
  } catch {
    postMessage(null);
  }
});
postMessage('ready');
