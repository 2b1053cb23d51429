import { join } from 'node:path';
import { slugOf } from '../../core/loading/slug.js';
import { write } from '../files.js';
import { DAY_MS } from '../sample.js';

export function writeDemoSettings(home: string, now: number): void {
  const save = (file: string, settings: object): void =>
    write(join(home, file), `${JSON.stringify(settings, null, 2)}\n`, now);
  save('.claude/settings.json', {
    autoMemoryEnabled: true,
    cleanupPeriodDays: 45,
    permissions: { allow: ['Bash(git status)', 'Bash(git diff:*)'] },
  });
  save('code/storefront/.claude/settings.json', {
    cleanupPeriodDays: 30,
    autoMemoryEnabled: false,
    permissions: { allow: ['Bash(pnpm test:*)'], deny: ['Read(.env*)'] },
  });
  save('code/storefront/.claude/settings.local.json', {
    autoMemoryEnabled: true,
    autoMemoryDirectory: '.claude/memory',
  });
  save('code/data-pipeline/.claude/settings.json', { autoMemoryEnabled: false });
  const trailingComma = ['{', '  "permissions": {', '    "allow": ["Bash(npm run build)"],', '  }', '}', ''];
  write(join(home, 'code/design-tokens/.claude/settings.json'), trailingComma.join('\n'), now);
  writeStoreLeftBehind(home, now - 96 * DAY_MS);
}

/** What `infra` had saved before it was given a directory of its own. */
function writeStoreLeftBehind(home: string, time: number): void {
  const dir = join(home, '.claude', 'projects', slugOf(join(home, 'code', 'infra')), 'memory');
  const note = [
    '---',
    'name: dns-cutover',
    'description: Lower the TTL a day before moving a record',
    'metadata:',
    '  type: project',
    '---',
    '',
    'The apex records live for 24 hours. Drop them to five minutes first, and put them back afterwards.',
    '',
  ];
  write(join(dir, 'project_dns_cutover.md'), note.join('\n'), time);
  write(join(dir, 'MEMORY.md'), '- [DNS cutover](project_dns_cutover.md) — before changing a record\n', time);
}
