import { applyPlan, planRequest, previewOf } from '../actions/changes.js';
import type { OpenStore } from '../actions/workspace.js';
import type { Preview } from '../core/api.js';
import { Refusal } from '../core/errors.js';
import type { ChangeRequest } from '../core/plans/request.js';
import { assertWritable } from '../journal/confine.js';
import { type Arguments, EXIT } from './command.js';
import { describeMeter } from './format.js';
import { canAsk, confirm, type Printer, print, printJson, styled, tell } from './terminal.js';

const GIT_WARNING = 'This store is checked into git, so the change will show in the repository.';

interface Write<T> {
  show(line: Printer): void;
  readonly warning: string | false;
  /** What `--json` prints where nothing is written. */
  readonly dryRun: object;
  readonly declined: object;
  apply(): Promise<T>;
  done(result: T): string;
}

/** The one way that a command writes: show what will happen, ask, apply what was shown. */
export async function runWrite<T>(args: Arguments, opened: OpenStore, write: Write<T>): Promise<number> {
  const [json, dryRun] = [args.has('json'), args.has('dry-run')];
  if (!dryRun) assertWritable(opened.journal.host);
  const mustAsk = !dryRun && !args.has('yes');
  if (!json || mustAsk) write.show(json ? tell : print);
  if (write.warning) tell(styled('yellow', write.warning));

  if (dryRun) {
    if (json) printJson(write.dryRun);
    else tell('Dry run: nothing was written.');
    return EXIT.fine;
  }
  if (mustAsk && !canAsk())
    throw new Refusal('bad-input', 'There is no terminal to ask on, so nothing was written. Add --yes to apply this.');
  if (mustAsk && !(await confirm('Apply?'))) {
    if (json) printJson(write.declined);
    tell('Nothing was written.');
    return EXIT.refused;
  }

  const result = await write.apply();
  if (json) printJson(result);
  else tell(styled('green', 'Done.'), ` ${write.done(result)}`);
  return EXIT.fine;
}

export function runChange(args: Arguments, opened: OpenStore, request: ChangeRequest): Promise<number> {
  const plan = planRequest(opened, request);
  const preview = previewOf(opened, plan);
  return runWrite(args, opened, {
    show: (line) => printPreview(line, preview),
    warning: preview.inGit && GIT_WARNING,
    dryRun: { id: null, ...preview },
    declined: { id: null, changes: [] },
    apply: () => applyPlan(opened, plan),
    done: ({ id }) => `To take it back: claude-memory-admin undo ${undoArguments(args, id)}`,
  });
}

function undoArguments(args: Arguments, id: string): string {
  const root = args.value('root');
  const [store = ''] = args.words;
  const options = root ? ['--root', root] : [];
  const words = /^-(?:-|.$)/.test(store) ? [...options, '--', store, id] : [store, id, ...options];
  return words
    .map((word) => (/^[\w./:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`))
    .join(' ');
}

function printPreview(show: Printer, preview: Omit<Preview, 'plan'>): void {
  show(styled('bold', preview.label));
  for (const { path, action, hunks } of preview.changes) {
    show();
    show(styled('cyan', `${action} ${path}`));
    for (const hunk of hunks) {
      if (action === 'edit') show(styled('dim', `  @ line ${hunk[0]?.line}`));
      for (const { kind, text } of hunk) {
        show(
          kind === 'same'
            ? styled('dim', `    ${text}`)
            : kind === 'added'
              ? styled('green', `  + ${text}`)
              : styled('red', `  - ${text}`),
        );
      }
    }
  }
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
    'Memories that become harder to find:',
    preview.demoted.map(({ file, reach }) => `${file} (${reach})`),
  );
  section('Lines that drop below the cutoff:', preview.droppedLines);
  show();
  for (const remark of preview.remarks) show(remark);
  show(`Index now:   ${describeMeter(preview.before)}`);
  show(`Index after: ${describeMeter(preview.after)}`);
}
