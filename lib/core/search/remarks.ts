import type { SearchPage } from '../api.js';

/** What the page and the command say beside the results: which word was used instead, or why there are none. */
export function searchRemark(query: string, { total, corrections, unknownStores }: SearchPage): string {
  return [
    ...unknownStores.map((name) => `No store is called “${name}”.`),
    ...corrections.map(({ typed, used }) => `Nothing holds “${typed}”, so “${used}” was used instead.`),
    ...(total === 0 && unknownStores.length === 0
      ? [
          /(?<!\S)(type|store):/i.test(query)
            ? `No memory matches “${query}”.`
            : `No memory holds every word of “${query}”.`,
        ]
      : []),
  ].join(' ');
}
