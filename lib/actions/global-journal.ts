import { Refusal } from '../core/errors.js';
import { causeOf, isWithin, realPath } from '../disk/files.js';
import { type Host, stateDir } from '../disk/host.js';
import { type Journal, targetOf } from '../journal/confine.js';
import { isLink } from '../journal/durable.js';
import { globalJournal } from '../journal/global.js';
import { isInterrupted, recover } from '../journal/recover.js';
import { readCurrent } from '../journal/undo.js';
import type { OpenStore, Survey } from './workspace.js';

export interface OpenGlobal extends Pick<OpenStore, 'journal' | 'unrecovered'> {
  readonly survey: Survey;
}

/** Rolls back what a dead process left. Gives the reason if a half-made change remains. */
export async function recoverGlobal(host: Host): Promise<string | null> {
  if (leavesRoot(host)) return null;
  const journal = globalJournal(host);
  try {
    if (!host.readOnly) await recover(journal);
    return host.readOnly && isInterrupted(journal.dir) ? 'this run may not write' : null;
  } catch (error) {
    return isInterrupted(journal.dir) ? causeOf(error) : null;
  }
}

export async function openGlobal(host: Host, survey: Survey): Promise<OpenGlobal> {
  if (leavesRoot(host)) throw new Refusal('outside-store', `${stateDir(host)} leads outside ${host.sandbox}.`);
  return { journal: globalJournal(host), survey, unrecovered: await recoverGlobal(host) };
}

function leavesRoot(host: Host): boolean {
  return host.sandbox !== null && !isWithin(host.sandbox, realPath(stateDir(host)));
}

/** Null for a file that can be created. */
export function readForChange(journal: Journal, file: string): Uint8Array | null {
  targetOf(journal, file, true);
  const bytes = readCurrent(journal, file);
  if (!bytes && isLink(file))
    throw new Refusal('unreadable', `${file} is a link that leads nowhere, so it is left alone.`);
  return bytes;
}
