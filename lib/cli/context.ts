import { join } from 'node:path';
import type { SessionContext } from '../actions/context.js';
import { estimateTokens } from '../core/memory/load.js';
import { INDEX_FILE } from '../core/memory/paths.js';
import { shortPath } from '../core/text/phrases.js';
import { formatNumber } from '../core/text/words.js';
import type { Instruction, Omission } from '../disk/instruction-loader.js';
import { type Command, EXIT } from './command.js';
import { describeMeter } from './format.js';
import { startSession } from './session.js';
import { print, printJson, styled } from './terminal.js';

const BAR_CELLS = 20;

const REASONS: Readonly<Record<Omission['reason'], string>> = {
  missing: 'there is no such file',
  'too-deep': 'it is more than four imports deep',
  extension: 'files with this extension are not imported',
  'needs-approval': 'it is outside the starting folder, and Claude Code has not been given approval',
  excluded: 'claudeMdExcludes matches it',
  'too-large': 'it is over 4 MiB',
  empty: 'it is empty once frontmatter and comments are dropped',
  hidden: 'a CLAUDE.md, or the user’s settings, turn AGENTS.md off',
};

export const contextCommand: Command = {
  name: 'context',
  usage: '[DIR]',
  summary: 'show what a session that starts in DIR loads',
  details: ['Lists instruction files in load order, then the memory index. DIR defaults to the working folder.'],
  words: [0, 1],
  flags: { read: { value: 'FILE', help: 'also show what reading FILE would load' } },
  async run(args) {
    const { host } = (await startSession(args)).workspace;
    // Its glob libraries would slow the start of every other command.
    const { predictContext } = await import('../actions/context.js');
    const context = predictContext(host, args.words[0] ?? '.', args.value('read') ?? null);
    const { cwd, memoryDir, index, atLaunch, scoped, afterRead } = context;
    const describe = ({ path, scope, importedBy, text }: Instruction): object => ({
      path,
      scope,
      importedBy,
      tokens: estimateTokens(text),
    });
    if (!args.has('json')) printContext(context, host.home, args.value('read'));
    else {
      printJson({
        ...{ cwd, memoryDir, index, tokens: totalTokens(context), instructions: atLaunch.map(describe) },
        scopedRules: scoped.map((rule) => ({ ...describe(rule), patterns: rule.patterns })),
        afterRead: afterRead.map(describe),
      });
    }
    return EXIT.fine;
  },
};

function totalTokens({ atLaunch, load }: SessionContext): number {
  return atLaunch.reduce((sum, { text }) => sum + estimateTokens(text), load?.meter.tokens ?? 0);
}

function printContext(context: SessionContext, home: string, read: string | undefined): void {
  const { cwd, memoryDir, load, atLaunch, scoped, afterRead, omissions, voidedSettings } = context;
  const total = totalTokens(context);
  const name = (path: string): string =>
    path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : shortPath(path, home);
  const heading = (text: string): void => {
    print();
    print(styled('bold', text));
  };
  const row = (tokens: number, label: string, remark: string, withBar: boolean): void => {
    const bar = withBar ? `${'█'.repeat(Math.ceil((tokens / total) * BAR_CELLS)).padEnd(BAR_CELLS)}  ` : '';
    print(`${formatNumber(tokens).padStart(9)}  `, styled('cyan', bar), label, styled('dim', `  ${remark}`));
  };
  const rows = (files: readonly Instruction[], withBar: boolean, remark: (file: Instruction) => string): void => {
    const depths = new Map<string | null, number>();
    for (const file of files) {
      depths.set(file.path, (depths.get(file.importedBy) ?? -1) + 1);
      row(estimateTokens(file.text), '  '.repeat(depths.get(file.path) ?? 0) + name(file.path), remark(file), withBar);
    }
  };
  const origin = ({ scope, importedBy }: Instruction): string =>
    importedBy ? 'import' : scope === 'managed' ? 'managed (unmeasured)' : scope;

  print(
    styled(
      'bold',
      `A session in ${shortPath(cwd, home)} starts with an estimated ${formatNumber(total)} tokens of instructions and memory`,
    ),
  );
  rows(atLaunch, true, origin);
  if (memoryDir && load?.text)
    row(load.meter.tokens, name(join(memoryDir, INDEX_FILE)), describeMeter(load.meter), true);
  else
    print(styled('dim', memoryDir ? `  No index loads from ${shortPath(memoryDir, home)}.` : '  Auto memory is off.'));

  if (scoped.length > 0) heading('Loaded when a matching file is read');
  rows(
    scoped,
    false,
    ({ patterns }) => (patterns ?? []).slice(0, 6).join(', ') + ((patterns?.length ?? 0) > 6 ? ', …' : ''),
  );
  if (read !== undefined) heading(afterRead.length > 0 ? `Reading ${read} adds` : `Reading ${read} adds nothing`);
  rows(afterRead, false, origin);
  if (omissions.length + voidedSettings.length > 0) heading('Not loaded');
  for (const { path, importedBy, reason } of omissions) {
    print(
      '  ',
      styled('yellow', name(path)),
      `  ${REASONS[reason]}`,
      styled('dim', importedBy ? ` (imported by ${name(importedBy)})` : ''),
    );
  }
  for (const file of voidedSettings)
    print(
      '  ',
      styled('red', name(file)),
      '  it is not strict JSON, or a known key has a bad value, so all of it is ignored',
    );
}
