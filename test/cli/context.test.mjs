import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { folder, run } from '../support/sandbox.mjs';

function project(files) {
  const home = folder(files);
  return (...args) => run(['context', ...args], { home, cwd: join(home, 'app') });
}

test('the chain is printed with imports nested, and with why a file does not load', () => {
  const context = project({
    '.claude/settings.json': '{ "env": { "KEY": "private-value" }, }',
    'app/CLAUDE.md': '@docs/a.md @gone.md @b.mdx @../outside.md',
    'app/docs/a.md': 'x'.repeat(400),
    'app/b.mdx': 'b',
    'outside.md': 'o',
    'app/AGENTS.md': 'agents',
    'app/.claude/rules/ui.md': '---\npaths: ui/**\n---\nrule',
  });
  const { status, stdout } = context('--read', 'ui/a.ts');
  assert.equal(status, 0);
  assert.match(stdout, /█+ +CLAUDE\.md {2}project\n +100 {2}█+ +docs\/a\.md {2}import/);
  assert.match(stdout, /Reading ui\/a\.ts adds\n.*rules\/ui\.md/);
  for (const omission of [
    /gone\.md.*no such file/,
    /b\.mdx.*extension/,
    /outside\.md.*approval/,
    /AGENTS\.md.*off/,
    /settings\.json.*ignored/,
  ]) {
    assert.match(stdout, omission);
  }
  assert.doesNotMatch(stdout + context('--json').stdout, /private-value/);
});

test('managed policy comes first, cannot be excluded and is labelled as unmeasured', () => {
  const context = project({
    'managed/CLAUDE.md': 'policy',
    '.claude/settings.json': '{"claudeMdExcludes": ["**/managed/**"]}',
    'app/CLAUDE.md': 'own',
  });
  assert.deepEqual(
    context('--json').json.instructions.map(({ scope }) => scope),
    ['managed', 'project'],
  );
  assert.match(context().stdout, /managed \(unmeasured\)/);
});

test('text that would stall the lexer is still searched for imports', () => {
  const context = project({
    'app/CLAUDE.md': `${'[a](*_'.repeat(30_000)} @a.md\n\n${'> '.repeat(5000)}x`,
    'app/a.md': 'a',
  });
  assert.equal(context('--json').json.instructions.length, 2);
});

test('a folder that does not exist is bad usage', () => {
  const { status, stderr } = project({ 'app/x': '' })('nowhere');
  assert.deepEqual([status, /nowhere.*not a folder/.test(stderr)], [2, true]);
});
