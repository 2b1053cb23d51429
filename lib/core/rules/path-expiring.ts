import { INDEX_FILE } from '../memory/paths.js';
import { everyFile } from '../memory/store.js';
import { sweepTime } from '../text/phrases.js';
import type { Rule } from './rule.js';

const EXPIRY_NOTICE_DAYS = 7;

export const pathExpiring: Rule = {
  id: 'path-expiring',
  severity: 'warning',
  title: 'Path about to be lost',
  why: 'Transcripts are the only proof of which folder this memory belongs to, and Claude Code sweeps them.',
  *check(store, { provenPath }) {
    if (!provenPath || provenPath.daysLeft > EXPIRY_NOTICE_DAYS || everyFile(store).length === 0) return;
    const when = sweepTime(provenPath.daysLeft);
    const message = `The last transcript that names ${provenPath.path} will be swept ${when}.`;
    yield {
      file: INDEX_FILE,
      message,
      subject: provenPath.path,
      fixes: [{ label: 'Remember path', action: 'remember-path' }],
    };
  },
};
