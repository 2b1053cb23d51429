import { join } from 'node:path';
import type { SessionContext } from '../actions/context.js';
import type { EnvironmentFinding } from '../core/environment/finding.js';
import { estimateTokens } from '../core/memory/load.js';
import { INDEX_FILE } from '../core/memory/paths.js';
import { pathFrom, shortPath } from '../core/text/phrases.js';
import { formatNumber } from '../core/text/words.js';
import type { Instruction } from '../disk/instruction-loader.js';
import { describeMeter } from './format.js';

export interface BudgetRow {
  readonly name: string;
  /** How many imports deep it is. */
  readonly depth: number;
  readonly tokens: number;
  readonly remark: string;
}

/** What `context` says, worded once for the terminal and for the page that it writes. It holds no file's text. */
export interface ContextReport {
  readonly headline: string;
  readonly total: number;
  readonly atLaunch: readonly BudgetRow[];
  /** Why no index is among them. */
  readonly noIndex: string | null;
  readonly later: readonly { readonly title: string; readonly rows: readonly BudgetRow[] }[];
  readonly excluded: readonly string[];
  readonly findings: readonly EnvironmentFinding[];
  nameOf(path: string): string;
}

const PATTERNS_SHOWN = 6;

export function contextReport(
  context: SessionContext,
  findings: readonly EnvironmentFinding[],
  home: string,
  read: string | undefined,
): ContextReport {
  const { cwd, memoryDir, load, scoped, afterRead, omissions } = context;
  const nameOf = (path: string): string => pathFrom(cwd, path, home);
  const rowsOf = (files: readonly Instruction[], remarkOn: (file: Instruction) => string): BudgetRow[] => {
    const depths = new Map<string | null, number>();
    return files.map((file) => {
      const depth = (depths.get(file.importedBy) ?? -1) + 1;
      depths.set(file.path, depth);
      return { name: nameOf(file.path), depth, tokens: estimateTokens(file.text), remark: remarkOn(file) };
    });
  };
  const index =
    memoryDir && load?.text
      ? [
          {
            name: nameOf(join(memoryDir, INDEX_FILE)),
            depth: 0,
            tokens: load.meter.tokens,
            remark: describeMeter(load.meter),
          },
        ]
      : [];
  const atLaunch = [...rowsOf(context.atLaunch, originOf), ...index];
  const total = atLaunch.reduce((sum, { tokens }) => sum + tokens, 0);
  const whyNoIndex = !memoryDir
    ? 'Auto memory is off.'
    : load
      ? `No index loads from ${shortPath(memoryDir, home)}.`
      : 'The index is imported above, so it is sent once and in full.';
  const later = [
    ...(scoped.length > 0 ? [{ title: 'Loaded when a matching file is read', rows: rowsOf(scoped, patternsOf) }] : []),
    ...(read === undefined
      ? []
      : [
          { title: `Reading ${read} adds${afterRead.length > 0 ? '' : ' nothing'}`, rows: rowsOf(afterRead, originOf) },
        ]),
  ];
  return {
    headline: `A session in ${shortPath(cwd, home)} starts with an estimated ${formatNumber(total)} tokens of instructions and memory`,
    total,
    atLaunch,
    noIndex: index.length > 0 ? null : whyNoIndex,
    later,
    excluded: omissions.flatMap(({ path, reason }) => (reason === 'excluded' ? nameOf(path) : [])),
    findings,
    nameOf,
  };
}

function originOf({ scope, importedBy }: Instruction): string {
  return importedBy ? 'import' : scope === 'managed' ? 'managed (unmeasured)' : scope;
}

function patternsOf({ patterns }: Instruction): string {
  const all = patterns ?? [];
  return [...all.slice(0, PATTERNS_SHOWN), ...(all.length > PATTERNS_SHOWN ? ['…'] : [])].join(', ');
}
