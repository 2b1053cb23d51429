import { bodyOf } from '../memory/note.js';
import { oneLine } from '../text/words.js';
import { fix, type Rule, readableNotes } from './rule.js';

const SHORT_BODY = 200;
const MIN_LETTERS = 10;

export const emptyNote: Rule = {
  id: 'empty-note',
  severity: 'warning',
  title: 'Empty or nearly empty',
  why: 'Claude follows the pointer and learns nothing more.',
  fixAll: { delete: 'Delete all of these' },
  *check(store) {
    for (const note of readableNotes(store)) {
      const body = bodyOf(note).trim();
      if (body.length > SHORT_BODY || store.listings.has(note.file)) continue;
      const said = body.replace(/^#+ .*$/gm, '');
      if ((said.match(/[\p{L}\p{N}]/gu)?.length ?? 0) >= MIN_LETTERS) continue;
      yield {
        file: note.file,
        // A description can carry a small fact alone.
        severity: body === '' && !note.description ? 'warning' : 'advice',
        message:
          body === ''
            ? `It has ${note.header ? 'a header and no body' : 'no content'}.`
            : `All it says is “${oneLine(body)}”.`,
        subject: body,
        fixes: [fix('Delete', { kind: 'delete', items: [note.file] })],
      };
    }
  },
};
