import { applyPlan, planRequest, previewOf } from '../actions/changes.js';
import type { OpenStore } from '../actions/workspace.js';
import { Refusal } from '../core/errors.js';
import type { ChangeRequest } from '../core/plans/request.js';
import { GIT_WARNING } from '../core/text/phrases.js';
import { assertWritable } from '../journal/confine.js';
import { type Arguments, EXIT } from './command.js';
import { printPreview } from './preview.js';
import { canAsk, confirm, type Printer, print, printJson, styled, tell } from './terminal.js';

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
