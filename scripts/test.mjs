// Runs every test/**/*.test.mjs, or those whose path contains an argument. Node 20 has no test globs.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const folder = fileURLToPath(new URL('../test', import.meta.url));
const filters = process.argv.slice(2);
const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.test.mjs'))
  .filter((name) => filters.length === 0 || filters.some((filter) => name.includes(filter)))
  .sort();
if (files.length === 0) {
  console.error(`No test file matches ${filters.join(' or ')}.`);
  process.exit(2);
}

// No test may see the real home or a Claude Code or API variable, even by mistake.
const home = mkdtempSync(join(tmpdir(), 'memory-admin-tests-'));
const kept = Object.entries(process.env).filter(([name]) => !/^(CLAUDE|ANTHROPIC|XDG_|GIT_)/i.test(name));
const env = { ...Object.fromEntries(kept), HOME: home, USERPROFILE: home };
const args = ['--test', '--test-reporter=spec', '--test-concurrency=2', ...files.map((name) => join(folder, name))];
const { status } = spawnSync(process.execPath, args, { env, stdio: 'inherit' });
rmSync(home, { recursive: true, force: true });
process.exit(status ?? 1);
