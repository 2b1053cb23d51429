import { compareText } from '../collections.js';
import { isRecord } from '../json.js';
import type { Note } from '../memory/note.js';
import { isByProduct } from '../memory/paths.js';
import type { Store } from '../memory/store.js';
import { fingerprint } from '../text/words.js';
import { faded } from './faded.js';
import { nearDuplicate } from './near-duplicate.js';
import { noRationale } from './no-rationale.js';
import { oldProject } from './old-project.js';
import { passedDate } from './passed-date.js';
import { type Detector, type Doubt, REASON_TITLES, type ReasonKind, type Scene } from './reason.js';
import type { Recall } from './recall.js';
import { relativeDate } from './relative-date.js';
import { repeatsInstructions } from './repeats-instructions.js';
import { unread } from './unread.js';

export interface Reason extends Omit<Doubt, 'subject'> {
  readonly kind: ReasonKind;
  readonly key: string;
}

export interface ReviewItem {
  readonly file: string;
  /** A fingerprint of the text that the evidence points into. */
  readonly version: string;
  readonly reasons: readonly Reason[];
  /** When the user chose to keep it, as it is and for all of these reasons. Null while it waits. */
  readonly kept: string | null;
}

export interface Review {
  /** Most pressing first, kept notes included. */
  readonly items: readonly ReviewItem[];
  readonly lastReview: string | null;
  readonly nextDue: string | null;
  /** Until it is done, no note is listed as unread. */
  readonly recall: Omit<Recall, 'reads'>;
}

export interface Keep {
  readonly version: string;
  /** The keys of the reasons that were shown. */
  readonly reasons: readonly string[];
  readonly at: string;
}

/** A store's entry in the state file. */
export interface ReviewState {
  readonly lastReview: string | null;
  readonly kept: Readonly<Record<string, Keep>>;
}

const DETECTORS: Readonly<Record<ReasonKind, Detector>> = {
  'passed-date': passedDate,
  'relative-date': relativeDate,
  faded,
  'near-duplicate': nearDuplicate,
  'repeats-instructions': repeatsInstructions,
  'no-rationale': noRationale,
  'old-project': oldProject,
  unread,
};
const KINDS = Object.keys(REASON_TITLES) as ReasonKind[];

export function buildReview(scene: Scene, { lastReview, kept }: ReviewState): Review {
  const detectors = KINDS.map((kind) => ({ kind, detect: DETECTORS[kind](scene) }));
  const items = notesInUse(scene.store).flatMap((note): ReviewItem[] => {
    const reasons = detectors.flatMap(({ kind, detect }) =>
      detect(note).map(({ subject = '', ...doubt }) => ({ kind, key: fingerprint(`${kind}:${subject}`), ...doubt })),
    );
    if (reasons.length === 0) return [];
    const version = fingerprint(note.source.text);
    const keep = kept[note.file];
    const isKept = keep?.version === version && reasons.every(({ key }) => keep.reasons.includes(key));
    return [{ file: note.file, version, reasons, kept: isKept ? keep.at : null }];
  });
  const rank = ({ reasons }: ReviewItem): number => KINDS.indexOf(reasons[0]?.kind ?? 'unread');
  items.sort((a, b) => rank(a) - rank(b) || b.reasons.length - a.reasons.length || compareText(a.file, b.file));
  const { window, done, unreadable } = scene.recall;
  return { items, lastReview, nextDue: lastReview && monthAfter(lastReview), recall: { window, done, unreadable } };
}

/** Whatever is not in the expected form is left out, so its note is asked about again. */
export function readReviewState(entry: unknown): ReviewState {
  const { lastReview, kept } = isRecord(entry) ? entry : ({} as Record<string, unknown>);
  const isDate = (value: unknown): value is string =>
    typeof value === 'string' && /^\d{4}-/.test(value) && Date.parse(value) > 0;
  const isKeep = (pair: [string, unknown]): pair is [string, Keep] =>
    isRecord(pair[1]) && typeof pair[1].version === 'string' && Array.isArray(pair[1].reasons) && isDate(pair[1].at);
  return {
    lastReview: isDate(lastReview) ? lastReview : null,
    kept: Object.fromEntries(Object.entries(isRecord(kept) ? kept : {}).filter(isKeep)),
  };
}

function notesInUse({ notes, listings, reach }: Store): Note[] {
  return [...notes.values()].filter(
    ({ file, problem, foreign }) =>
      !problem && !foreign && !listings.has(file) && reach.get(file) !== 'archived' && !isByProduct(file),
  );
}

/** The same day of the next month, or that month's last. */
function monthAfter(date: string): string {
  const due = new Date(date);
  const day = due.getUTCDate();
  due.setUTCMonth(due.getUTCMonth() + 1);
  if (due.getUTCDate() !== day) due.setUTCDate(0);
  return due.toISOString();
}
