// What is kept about each repository's snapshots. Reading it runs no git, so a prompt can afford it.
import { isRecord, textOrNull } from '../core/json.js';
import type { LeftOut } from '../core/snapshots/snapshot.js';
import { projectRootOf } from '../disk/git.js';
import type { Host } from '../disk/host.js';
import { readState } from '../disk/state.js';

export interface SnapshotState {
  readonly enabled: boolean;
  readonly remote: string | null;
  /** A hash of the remote's address when the user named it. */
  readonly address: string | null;
  /** The last snapshot that reached the remote. */
  readonly pushed: string | null;
  /** As of the last snapshot. */
  readonly count: number;
  /** The first of the files that the last snapshot left out, those that git ignores apart, and how many there are. */
  readonly leftOut: readonly Pick<LeftOut, 'path' | 'detail'>[];
  readonly leftOutCount: number;
  /** Of the last attempt. Null if that went well. */
  readonly failure: { readonly time: string; readonly message: string } | null;
}

export function parseSnapshotState(entry: unknown): SnapshotState {
  const { enabled, remote, address, pushed, count, leftOut, leftOutCount, failure } = isRecord(entry) ? entry : {};
  return {
    enabled: enabled === true,
    remote: textOrNull(remote),
    address: textOrNull(address),
    pushed: textOrNull(pushed),
    count: typeof count === 'number' ? count : 0,
    leftOut: (Array.isArray(leftOut) ? leftOut : [])
      .filter(isRecord)
      .map(({ path, detail }) => ({ path: String(path), detail: String(detail) })),
    leftOutCount: typeof leftOutCount === 'number' ? leftOutCount : 0,
    failure: isRecord(failure) ? { time: String(failure.time), message: String(failure.message) } : null,
  };
}

/** A repository's worktrees share one entry, as they share the branch. */
export function snapshotState(host: Host, dir: string): SnapshotState {
  return parseSnapshotState(readState(host, 'snapshots').get(projectRootOf(dir)));
}
