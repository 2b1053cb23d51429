import { COST_KEYS, keysOfSetting } from '../core/environment/cost.js';
import type { Change } from '../core/plans/plan.js';
import { differingKeys } from '../core/plans/rebase-json.js';
import type { DiffLine } from '../core/text/diff.js';
import { nodeAt, parseDocument } from '../core/text/json-document.js';
import { lineNumberAt, splitLines } from '../core/text/lines.js';
import { shownValue } from '../disk/cost.js';

/** A change to JSON, with no context and only values known to be safe, since any other part of a line can hold a key. */
export function changedKeys(change: Change): DiffLine[][] {
  const [old, next] = [parseDocument(change.path, change.before), parseDocument(change.path, change.after)];
  return differingKeys(old, next).map((keys) => {
    const known = COST_KEYS.find((key) => JSON.stringify(keysOfSetting(key)) === JSON.stringify(keys));
    return [old, next].flatMap((document): DiffLine[] => {
      const node = nodeAt(document, keys);
      if (!node) return [];
      const line = lineNumberAt(splitLines(document.source.text), node.offset);
      const text = `${JSON.stringify(known ? keys.at(-1) : keys.join('.'))}: ${known ? JSON.stringify(shownValue(document, known)) : '…'}`;
      return [{ kind: document === old ? 'removed' : 'added', line, text }];
    });
  });
}
