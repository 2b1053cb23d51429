import type { Preview } from '../core/api.js';
import { count, shorten } from '../core/text/words.js';
import { describeMeter } from './format.js';
import { type Printer, styled } from './terminal.js';

/** A note that goes or comes back whole is shown by its start, so that the edits do not scroll out of sight. */
const WHOLE_FILE_LINES = 12;
const MAX_LINE = 2000;
const LOOKS = { same: ['dim', ' '], added: ['green', '+'], removed: ['red', '-'] } as const;

export function printPreview(show: Printer, preview: Omit<Preview, 'plan'>): void {
  show(styled('bold', preview.label));
  for (const change of preview.changes) printChange(show, change);
  const section = (title: string, lines: readonly string[]): void => {
    if (lines.length === 0) return;
    show();
    show(styled('yellow', title));
    for (const line of lines) show(`  ${line}`);
  };
  const links = (inListing: boolean): string[] =>
    preview.brokenLinks
      .filter((link) => link.inListing === inListing)
      .map(({ file, line, text }) => `${file}:${line}  ${text}`);
  section('Prose left alone, which will name a missing file:', links(true));
  section('Links that will break:', links(false));
  section(
    'Memories that no loaded line of the index will point to:',
    preview.demoted.map(({ file, reach }) => `${file} (${reach})`),
  );
  section('Lines that drop below the cutoff:', preview.droppedLines);
  show();
  for (const remark of preview.remarks) show(remark);
  show(`Index now:   ${describeMeter(preview.before)}`);
  show(`Index after: ${describeMeter(preview.after)}`);
}

function printChange(show: Printer, { path, action, hunks }: Preview['changes'][number]): void {
  show();
  show(styled('cyan', `${action} ${path}`));
  for (const hunk of hunks) {
    if (action === 'edit') show(styled('dim', `  @ line ${hunk[0]?.line}`));
    const shown = action === 'edit' ? hunk : hunk.slice(0, WHOLE_FILE_LINES);
    for (const { kind, text } of shown) show(styled(LOOKS[kind][0], `  ${LOOKS[kind][1]} ${shorten(text, MAX_LINE)}`));
    if (shown.length < hunk.length) show(styled('dim', `    and ${count(hunk.length - shown.length, 'more line')}`));
  }
}
