// A home with transcripts, and stand-ins for ccusage and rtk that record how they were called.
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { slugOf } from '../../dist/lib/core/loading/slug.js';
import { FIXTURES, folder, read, writeFiles } from './sandbox.mjs';

const DAY = 86_400_000;
const RECORDED_AT = Date.parse('2026-12-25T09:38:17Z');

export const sessionId = (n) => `0a1b2c3d-0000-4000-8000-00000000000${n}`;

/** A repository with a subfolder and a worktree, and a neighbour whose path begins the same way. */
export function toolsHome() {
  const home = folder();
  const [shop, worktree, neighbour] = ['shop', 'gift-cards', 'shop-two'].map((name) => join(home, name));
  const transcript = (n, cwd, content) => ({
    [`.claude/projects/${slugOf(cwd)}/${sessionId(n)}.jsonl`]: `${JSON.stringify({ type: 'user', cwd, message: { content } })}\n`,
  });
  writeFiles(home, {
    'shop/.git/worktrees/gift-cards/commondir': '../..\n',
    'shop/.git/worktrees/gift-cards/gitdir': `${worktree}/.git\n`,
    'shop/packages/ui/index.js': '',
    'gift-cards/.git': `gitdir: ${shop}/.git/worktrees/gift-cards\n`,
    'shop-two/README.md': '',
    [`.claude/projects/${slugOf(shop)}/memory/MEMORY.md`]: '# Shop\n',
    ...transcript(1, shop, 'Fix the checkout'),
    ...transcript(2, worktree, 'Add gift cards'),
    ...transcript(3, join(shop, 'packages/ui'), 'Audit focus rings'),
    ...transcript(4, neighbour, 'Something else'),
  });
  const bin = folder();
  const log = join(bin, 'calls');
  return {
    home,
    bin,
    shop,
    worktree,
    id: slugOf(shop),
    options: { home, env: { PATH: bin } },
    calls: () => (existsSync(log) ? read(log).trim().split('\n').map(JSON.parse) : []),
    install(name, script) {
      const record = `const args = process.argv.slice(2);
        require('fs').appendFileSync(${JSON.stringify(log)}, JSON.stringify({ args, cwd: process.cwd(), env: process.env }) + '\\n');`;
      writeFiles(bin, { [name]: `#!${process.execPath}\n${record}\n${script}\n` });
      chmodSync(join(bin, name), 0o755);
    },
  };
}

/** Prints the recorded output, moved to this home and to today. */
export function ccusageScript(home) {
  const recorded = (file) =>
    JSON.stringify(
      read(FIXTURES, 'ccusage', file)
        .replaceAll('-home-dev', slugOf(home))
        .replace(/\d{4}-[\d-]+T[\d:.]+Z/g, (time) =>
          new Date(Date.parse(time) - RECORDED_AT + Date.now()).toISOString(),
        ),
    );
  return `console.log(args.includes('--since') ? ${recorded('sessions-since.json')} : ${recorded('sessions.json')});`;
}

/** Prints rtk's documented shapes. */
export function rtkScript() {
  const summary = (total_commands, total_input, total_saved) => ({ total_commands, total_input, total_saved });
  const day = (age, saved_tokens) => ({
    date: new Date(Date.now() - age * DAY).toISOString().slice(0, 10),
    commands: 10,
    input_tokens: saved_tokens * 2,
    saved_tokens,
  });
  const row = (command, count, estimated_savings_tokens) => ({
    command,
    count,
    rtk_equivalent: `rtk ${command}`,
    estimated_savings_tokens,
  });
  const answers = {
    '--all': { summary: summary(900, 2_000_000, 1_500_000), daily: [day(60, 700_000), day(20, 5000), day(1, 3000)] },
    '--project': { summary: summary(40, 100_000, 80_000) },
    '--format': {
      sessions_scanned: 3,
      supported: [row('git status', 12, 900), row('cargo test', 4, 21_000)],
      unsupported: [{ base_command: 'psql', count: 1, example: 'psql private-database' }],
    },
  };
  return `console.log(JSON.stringify(${JSON.stringify(answers)}[args[1]]));`;
}
