import type { Change } from '../core/plans/plan.js';
import { rebase } from '../core/plans/rebase.js';
import { rebaseJson } from '../core/plans/rebase-json.js';

export function isJson(path: string): boolean {
  return path.endsWith('.json');
}

/** Lays a change over the file as it is now. A merge by lines could break JSON, and its clash would quote other values. */
export function merge(change: Change, current: Uint8Array | null): Uint8Array | null {
  return isJson(change.path) ? rebaseJson(change, current) : rebase(change, current);
}
