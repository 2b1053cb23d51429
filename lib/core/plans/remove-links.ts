import type { Store } from '../memory/store.js';
import { count } from '../text/words.js';
import { dropLinks } from './link-edits.js';
import { Edits, type Plan } from './plan.js';
import type { Requests } from './request.js';
import { isPointer, locateLink } from './spot.js';

export function planRemoveLinks(store: Store, { items }: Requests['remove-links']): Plan {
  const links = items.map((spot) => locateLink(store, spot));
  const edits = new Edits(store);
  dropLinks(store, edits, links);
  const [only] = links;
  if (links.length > 1 || !only)
    return edits.plan(`Remove ${count(links.length, links.every(isPointer) ? 'pointer' : 'link')}`);
  return edits.plan(
    isPointer(only) ? `Remove the pointer to ${only.wanted}` : `Unlink ${only.wanted} in ${only.holder}`,
  );
}
