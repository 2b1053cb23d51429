// The opt-in parts as `status` and the page show them.
import { type LeftOut, SNAPSHOT_BRANCH, type Snapshot } from '../snapshots/snapshot.js';
import { pathFrom } from '../text/phrases.js';
import { count, formatNumber } from '../text/words.js';

export interface Failure {
  readonly time: string;
  readonly message: string;
}

interface Installed {
  readonly scope: 'user' | 'project';
  readonly file: string;
  readonly isCurrent: boolean;
}

export interface Calls {
  readonly calls: number;
  readonly tokens: { readonly input: number; readonly output: number };
  readonly failures: number;
}

export interface SnapshotsView {
  readonly enabled: boolean;
  readonly remote: string | null;
  readonly total: number;
  /** The newest, first. */
  readonly newest: readonly Snapshot[];
  readonly leftOut: readonly Pick<LeftOut, 'path' | 'detail'>[];
  readonly leftOutCount: number;
  readonly failure: Failure | null;
  /** Why none can be listed or taken here. */
  readonly problem: string | null;
}

export interface CaptureView {
  /** Null where the store's project is not on this machine. */
  readonly folder: string | null;
  readonly isPrivate: boolean;
  readonly installed: {
    readonly hooks: readonly (Installed & { readonly events: readonly string[] })[];
    readonly mcp: readonly Installed[];
    readonly skill: readonly Installed[];
    readonly block: boolean;
  };
  readonly capture: {
    readonly captures: number;
    /** Memories that they wrote. */
    readonly saved: number;
    readonly lastTime: string | null;
    readonly failures: readonly (Failure & { readonly step: string })[];
  };
  readonly model: {
    readonly access: 'api' | 'claude';
    readonly name: string;
    /** Where the API is. Null where calls go through `claude`, or the address is unusable. */
    readonly origin: string | null;
    /** Where the key is, never what it is. */
    readonly keySource: string | null;
    readonly problem: string | null;
    readonly cap: number;
    readonly today: Calls;
    readonly total: Calls;
    readonly failure: Failure | null;
  };
  readonly snapshots: SnapshotsView;
}

export interface Switch {
  readonly name: string;
  readonly isOn: boolean;
  readonly detail: string;
  readonly warning: string | null;
  /** What turns it the other way, or mends it: the words after the program's name, run in the project's folder. */
  readonly command: string | null;
}

export function switchesOf({ folder, installed, snapshots }: CaptureView, home: string): Switch[] {
  const part = (name: string, flag: string, places: readonly Installed[], purpose: string): Switch => {
    const stale = places.find(({ isCurrent }) => !isCurrent);
    const place = stale ?? places[0];
    const files = places.map(({ file }) => pathFrom(folder, file, home)).join(' and ');
    return {
      name,
      isOn: place !== undefined,
      detail: place ? `${purpose} In ${files}.` : purpose,
      warning: stale ? 'It was installed by another copy of this program, or of Node.js.' : null,
      command: `${place?.scope === 'user' ? 'setup' : 'init'} --${flag}${place && !stale ? ' --remove' : ''}`,
    };
  };
  return [
    part('Capture', 'hooks', installed.hooks, 'A model picks memories out of each session.'),
    part('MCP server', 'mcp', installed.mcp, 'Claude can save, search, check and tidy.'),
    part('Prune skill', 'skill', installed.skill, '/memory-prune leads Claude through review and tidy.'),
    {
      name: 'CLAUDE.md block',
      isOn: installed.block,
      detail: 'A ranked summary, besides the index that already loads.',
      warning: null,
      command: `init --block${installed.block ? ' --remove' : ''}`,
    },
    {
      name: 'Snapshots',
      isOn: snapshots.enabled,
      detail: snapshots.problem ?? `Each capture commits the working files to ${SNAPSHOT_BRANCH}.`,
      warning:
        snapshots.enabled && installed.hooks.length === 0 ? 'While capture is off, they are taken only by hand.' : null,
      command: snapshots.enabled ? 'snapshot disable' : snapshots.problem ? null : 'snapshot enable',
    },
  ];
}

/** Each thing that can leave this machine, and where it goes as things stand. */
export function sendingsOf({ isPrivate, installed, model, snapshots }: CaptureView): [what: string, where: string][] {
  const receiver = `${model.name} ${model.origin ? `at ${model.origin}` : 'through your logged-in claude'}`;
  const stopped =
    (isPrivate && 'this store is marked private') ||
    (model.problem && 'no model is set up') ||
    (model.cap === 0 && 'the daily cap is 0');
  const unless = (why: string | false | null, sent: string): string => (why ? `Not sent: ${why}.` : sent);
  return [
    [
      'Sessions',
      unless(
        installed.hooks.length === 0 ? 'capture is off' : stopped,
        `New transcript text and the start of related memories go to ${receiver}, without secrets or <private> spans.`,
      ),
    ],
    [
      'Memories',
      unless(
        stopped,
        `Go to ${receiver} when you${installed.mcp.length > 0 ? ' or Claude' : ''} ask or consolidate${installed.hooks.length > 0 ? ', and when capture consolidates' : ''}.`,
      ),
    ],
    [
      'Working files',
      unless(
        snapshots.enabled ? !snapshots.remote && 'snapshots stay on this machine' : 'snapshots are off',
        `Each snapshot is pushed to the git remote ${snapshots.remote}, uncommitted work included.`,
      ),
    ],
  ];
}

export function describeCalls({ calls, tokens, failures }: Calls, cap?: number): string {
  const made = cap === undefined ? count(calls, 'call') : `${formatNumber(calls)} of ${count(cap, 'call')}`;
  return `${made}, ${count(tokens.input, 'token')} in and ${formatNumber(tokens.output)} out, ${count(failures, 'failure')}`;
}
