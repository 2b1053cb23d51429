import { memoise } from '../collections.js';
import { documentOf } from '../memory/document.js';
import { loadOf, type Meter } from '../memory/load.js';
import { INDEX_FILE } from '../memory/paths.js';
import { createResolver } from '../memory/resolver.js';
import type { StoreFiles } from '../memory/store.js';
import type { Source } from '../text/source.js';

/** A store's index and the names of its notes. */
export interface Glance extends Pick<StoreFiles, 'owner' | 'ignoreCase'> {
  readonly index: Source;
  readonly files: readonly string[];
}

/**
 * The meter, if the index alone proves an error: it is cut off, or points to a missing file. No note could then make
 * the store's mark worse. A wikilink proves nothing, since it may go by a name in a note's header.
 */
export const meterIfBroken = memoise(({ owner, ignoreCase, index, files }: Glance): Meter | null => {
  const { meter } = loadOf(index, owner === 'session');
  if (meter.truncated) return meter;
  const resolve = createResolver(
    files.map((file) => ({ file, name: null })),
    ignoreCase,
  );
  const { links } = documentOf(index);
  return links.some((link) => link.kind !== 'wiki' && resolve(link, INDEX_FILE)?.file === null) ? meter : null;
});
