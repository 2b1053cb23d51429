import { groupBy } from '../collections.js';
import { findSecrets, REDACTED } from '../memory/secrets.js';
import type { Store } from '../memory/store.js';
import { spliceText } from '../text/splice.js';
import { count } from '../text/words.js';
import { Edits, editable, type Plan } from './plan.js';
import type { Requests } from './request.js';
import { locate, stale } from './spot.js';

export function planRedactSecrets(store: Store, { items }: Requests['redact-secrets']): Plan {
  const edits = new Edits(store);
  for (const [file, spots] of groupBy(items, (spot) => spot.file)) {
    const secrets = new Map(findSecrets(editable(store, file).source.text).map((secret) => [secret.start, secret]));
    const chosen = spots.map((spot) => {
      const secret = secrets.get(locate(store, spot).offset);
      if (!secret) throw stale(spot);
      return secret;
    });
    edits.splice(
      file,
      [...new Set(chosen)].map((secret) => ({ ...secret, insert: REDACTED })),
    );
  }
  return edits.plan(
    items.length === 1 ? `Redact a secret in ${items[0]?.file}` : `Redact ${count(items.length, 'secret')}`,
    [
      'The old text stays in .trash so that this can be undone, and transcripts may hold it too. If the secret is real, revoke it.',
    ],
  );
}

/** For text that a change copies from one file to another. */
export function withoutSecrets(text: string): string {
  return spliceText(
    text,
    findSecrets(text).map((secret) => ({ ...secret, insert: REDACTED })),
  );
}
