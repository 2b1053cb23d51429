import { basename, join } from 'node:path';
import type { ChangeSummary, Preview } from '../core/api.js';
import { summarise } from '../core/plans/plan.js';
import { HOOK_EVENTS, hasEarlierCapture, hookCommand } from '../core/setup/hooks.js';
import { commandLine } from '../core/setup/program.js';
import { SERVER_NAME } from '../core/setup/server-entry.js';
import { isOwnSkill } from '../core/setup/skill.js';
import type { DiffLine } from '../core/text/diff.js';
import { nodeAt, parseDocument } from '../core/text/json-document.js';
import { shortPath } from '../core/text/phrases.js';
import { sameBytes } from '../core/text/source.js';
import { checkoutOf } from '../disk/git.js';
import { thisProgram } from '../disk/installed.js';
import { readChain } from '../disk/instructions.js';
import { PRIVATE_FLAG } from '../disk/private.js';
import { placeAt } from '../disk/projects.js';
import { isJson } from '../journal/merge.js';
import { maskedHunks, previewOf } from './changes.js';
import type { Setup, SetupPart } from './setup.js';
import { openingIn } from './summary-block.js';
import type { Survey } from './workspace.js';

type PartChange = Setup['changes'][number];

export interface SetupPreview {
  readonly label: string;
  /** A JSON file can hold keys, so it has no hunks: `what` is worded from our own entry and not from the file. */
  readonly changes: readonly (ChangeSummary & { part: SetupPart; what: string; hunks: DiffLine[][] })[];
  readonly imported: (Omit<Preview, 'plan'> & { readonly dir: string }) | null;
  readonly remarks: readonly string[];
  readonly warnings: readonly string[];
}

export function previewSetup(setup: Setup, survey: Survey): SetupPreview {
  const { journal, plan, imported, remove, turnsBlock } = setup;
  const real = setup.changes.filter(({ before, after }) => !sameBytes(before, after));
  const theirs = setup.changes.find(({ part, before }) => part === 'skill' && before && !isOwnSkill(before));
  return {
    label:
      plan?.label ??
      (turnsBlock === null ? 'Nothing to install or remove' : `Turn the block ${turnsBlock ? 'on' : 'off'}`),
    changes: real.map((change) => ({
      ...summarise(change),
      path: shortPath(change.path, journal.host.home),
      part: change.part,
      what: describe(change.part, remove),
      hunks: isJson(change.path) ? [] : maskedHunks(change),
    })),
    imported: imported && { dir: imported.opened.location.dir, ...previewOf(imported.opened, imported.plan) },
    remarks: [...(plan?.remarks ?? []), ...(remove ? [] : remarksOn(setup, real))],
    warnings: [
      ...(theirs ? [`${theirs.path} has been edited, or is another skill, so it is left alone.`] : []),
      ...(remove ? [] : real.flatMap((change) => warningsOn(setup, survey, change))),
    ],
  };
}

function describe(part: SetupPart, remove: boolean): string {
  const program = thisProgram();
  const [name, command] = {
    hooks: [`the capture hooks on ${HOOK_EVENTS.join(', ')}`, hookCommand(program)],
    mcp: [`the MCP server ${SERVER_NAME}`, `${commandLine(program)} mcp`],
    skill: ['the /memory-prune skill'],
    block: ['the summary of this project’s memory'],
  }[part];
  return command && !remove ? `${name}: ${command}` : (name ?? '');
}

function remarksOn({ folder, turnsBlock }: Setup, changes: readonly PartChange[]): string[] {
  const has = (wanted: SetupPart): boolean => changes.some(({ part }) => part === wanted);
  const withPaths = changes.flatMap(({ part, path }) => (part === 'block' ? [] : basename(path)));
  return [
    !folder &&
      changes.some(({ part, before }) => part === 'mcp' && before) &&
      'For undo, a copy of .claude.json is kept where only you can read it. `purge global` erases it.',
    folder && has('mcp') && 'Claude Code asks you to approve a project’s MCP server the first time.',
    folder &&
      checkoutOf(folder) &&
      withPaths.length > 0 &&
      `This machine’s paths go into ${withPaths.join(', ')}. Keep them out of git, or use \`setup\`, which writes nothing in a project.`,
    (turnsBlock || has('block')) &&
      'The block is rewritten as memories are saved. Every session loads it as well as the index, and whoever can read CLAUDE.md can read it.',
    thisProgram().bin.includes('/_npx/') &&
      'This copy is in npx’s cache, which can be emptied at any time. Install it for good, and run this again.',
    withPaths.length > 0 && 'This takes effect in new sessions. If node or this program moves, run this again.',
  ].filter((remark) => typeof remark === 'string');
}

function warningsOn({ journal: { host }, folder }: Setup, survey: Survey, change: PartChange): string[] {
  const place = folder ? placeAt(folder) : undefined;
  const layers = survey.settings(place);
  if (change.part === 'block' && folder && place && !change.before) {
    const kept = openingIn(folder).map((line) => join(folder, line.slice(1)));
    const loaded = readChain(host, place, layers, null).atLaunch;
    if (loaded.some(({ path, scope }) => /^(?:project|local)$/.test(scope) && /^CLAUDE\./.test(basename(path))))
      return [];
    return loaded
      .filter(({ path, importedBy }) => basename(path) === 'AGENTS.md' && !importedBy && !kept.includes(path))
      .map(({ path }) => `Once there is a CLAUDE.md here, Claude Code stops loading ${path} by default.`);
  }
  if (change.part !== 'hooks') return [];
  const document = parseDocument(change.path, change.after);
  return [
    `The hooks send transcripts to a model. After each reply in ${folder ? 'this project' : 'any project'}, what is new in the session goes to Anthropic’s API (or ANTHROPIC_BASE_URL), on your key or your \`claude\` login, and is charged to it. Secrets that are recognised and <private> spans are taken out first, and nothing is sent for a store with a ${PRIVATE_FLAG} file. To do without this, add --no-hooks.`,
    layers.some(({ file, voidedBy }) => file === change.path && voidedBy) &&
      `Claude Code ignores all of ${change.path} until a bad value in it is mended. \`check\` names it.`,
    nodeAt(document, ['disableAllHooks'])?.value === true &&
      'disableAllHooks is set in that file, so no hook will run.',
    hasEarlierCapture(document) &&
      'memory-mcp’s hooks are in that file too, and are left. Take them out, or both will capture.',
  ].filter((warning) => warning !== false);
}
