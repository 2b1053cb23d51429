// What `setup` and `init` have in common.
import { applySetup, planSetup, type SetupPart } from '../actions/setup.js';
import { previewSetup, type SetupPreview } from '../actions/setup-preview.js';
import { Refusal } from '../core/errors.js';
import { GIT_WARNING } from '../core/text/phrases.js';
import { count } from '../core/text/words.js';
import { assertWritable } from '../journal/confine.js';
import { type Arguments, EXIT, type Flag } from './command.js';
import { printChange, printOutcome } from './preview.js';
import { startSession } from './session.js';
import { type Printer, print, printJson, styled, tell } from './terminal.js';
import { runWrite, undoHint } from './write.js';

const BY_DEFAULT = ['hooks', 'mcp', 'skill'] as const;
const IMPORTED_FILES_SHOWN = 10;

export const PART_FLAGS: Readonly<Record<string, Flag>> = {
  hooks: { help: 'the capture hooks, which send transcripts to a model' },
  mcp: { help: 'the MCP server, which gives Claude the memory tools' },
  skill: { help: 'the /memory-prune skill' },
  'no-hooks': { help: 'leave out the hooks' },
  'no-mcp': { help: 'leave out the MCP server' },
  'no-skill': { help: 'leave out the skill' },
  remove: { help: 'take out what was installed, and nothing else' },
};

export const PARTS_HELP = 'Name parts to take only those. Run it again after node or this program has moved.';

export async function runInstall(args: Arguments, project: string | null): Promise<number> {
  const remove = args.has('remove');
  const parts = chosenParts(args, project !== null && remove);
  const { workspace, survey } = await startSession(args);
  if (!args.has('dry-run')) assertWritable(workspace.host);
  const setup = await planSetup(workspace, survey, { project, parts, remove, imports: !args.has('no-import') });
  const preview = previewSetup(setup, survey);
  const { warnings } = preview;
  if (!setup.plan && !setup.imported && setup.turnsBlock === null) {
    for (const warning of warnings) tell(styled('yellow', warning));
    if (args.has('json')) printJson({ id: null, ...preview });
    else print(remove ? 'There is nothing to remove.' : 'There is nothing to change.');
    return EXIT.fine;
  }
  return runWrite(args, setup, {
    show: (line) => show(line, preview, remove),
    warning: [...warnings, ...(preview.imported?.inGit ? [GIT_WARNING] : [])],
    dryRun: { id: null, ...preview },
    declined: { id: null, changes: [], imported: null },
    apply: () => applySetup(setup),
    done({ id, imported }) {
      if (imported) tell(`Imported. ${undoHint(args, imported.id, imported.dir)}`);
      return id === null ? '' : undoHint(args, id, 'global');
    },
  });
}

function chosenParts(args: Arguments, withBlock: boolean): SetupPart[] {
  const both = BY_DEFAULT.find((part) => args.has(part) && args.has(`no-${part}`));
  if (both) throw new Refusal('bad-input', `Give --${both} or --no-${both}, not both.`);
  const all = [...BY_DEFAULT, 'block'] as const;
  const named = all.filter((part) => args.has(part));
  return named.length > 0 ? named : (withBlock ? all : BY_DEFAULT).filter((part) => !args.has(`no-${part}`));
}

function show(line: Printer, { label, changes, imported, remarks }: SetupPreview, remove: boolean): void {
  line(styled('bold', label));
  for (const change of changes) {
    printChange(line, change.part === 'block' ? change : { ...change, hunks: [] });
    if (change.part !== 'block')
      line(remove ? styled('red', `  - ${change.what}`) : styled('green', `  + ${change.what}`));
  }
  if (imported) {
    line();
    line(styled('bold', `${imported.label} into ${imported.dir}`));
    // The listings come last in the plan, and say most.
    const shown = imported.changes.slice(-IMPORTED_FILES_SHOWN);
    for (const { action, path } of shown) line(styled('cyan', `${action} ${path}`));
    const unshown = imported.changes.length - shown.length;
    if (unshown > 0) line(styled('dim', `And ${count(unshown, 'more file')}.`));
    line(styled('dim', 'For the whole diff, use --dry-run --json.'));
    printOutcome(line, imported);
  }
  if (remarks.length > 0) line();
  for (const remark of remarks) line(remark);
}
