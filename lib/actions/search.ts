import type { SearchPage } from '../core/api.js';
import { compareText } from '../core/collections.js';
import { maskSecrets } from '../core/memory/secrets.js';
import type { Store } from '../core/memory/store.js';
import { type Match, searcher, termsOf } from '../core/search/search.js';
import { snippetOf } from '../core/search/snippet.js';
import type { Survey, Workspace } from './workspace.js';

export async function search(
  workspace: Workspace,
  survey: Survey,
  query: string,
  offset: number,
  limit: number,
): Promise<SearchPage> {
  const terms = termsOf(query);
  const find = searcher(terms);
  const opened = terms.length > 0 ? await workspace.openAll(survey) : [];
  const matches = opened.flatMap(({ store, location }) => matchesIn(store, find).map((match) => ({ match, location })));
  matches.sort(
    (a, b) =>
      b.match.score - a.match.score ||
      compareText(a.location.id, b.location.id) ||
      compareText(a.match.note.file, b.match.note.file),
  );
  const results = matches.slice(offset, offset + limit).map(({ match, location }) => ({
    store: location.id,
    storeName: location.name,
    file: match.note.file,
    name: match.note.name && maskSecrets(match.note.name),
    field: match.field,
    ...snippetOf(match.text(), terms),
  }));
  return { results, total: matches.length, next: offset + limit < matches.length ? offset + limit : null };
}

/** One store that cannot be searched must not hide what the others hold. */
function matchesIn(store: Store, find: (store: Store) => Match[]): Match[] {
  try {
    return find(store);
  } catch {
    return [];
  }
}
