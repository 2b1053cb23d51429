import { join } from 'node:path';
import { isRecord, parseRecord, textOrNull } from '../core/json.js';
import { oneLine, shorten } from '../core/text/words.js';
import { entriesOf, statOrNull } from './files.js';
import { linesOf } from './transcript-lines.js';

export interface Transcript {
  readonly id: string;
  readonly file: string;
  /** The folder under `projects/` that holds it. */
  readonly slug: string;
  readonly mtimeMs: number;
  readonly cwd: string | null;
  readonly branch: string | null;
}

/** Lists the transcripts under a projects folder. Where a session started never changes, so it is read once. */
export function transcriptLister(): (projectsDir: string, slugs: readonly string[]) => Transcript[] {
  let known = new Map<string, Transcript>();
  return (projectsDir, slugs) => {
    const previous = known;
    known = new Map();
    for (const slug of slugs) {
      for (const { name } of entriesOf(join(projectsDir, slug))) {
        const file = join(projectsDir, slug, name);
        const stats = name.endsWith('.jsonl') ? statOrNull(file) : null;
        if (!stats?.isFile()) continue;
        const old = previous.get(file);
        const { cwd, branch } = old && (old.cwd || old.mtimeMs === stats.mtimeMs) ? old : readStart(file);
        known.set(file, { id: name.slice(0, -'.jsonl'.length), file, slug, mtimeMs: stats.mtimeMs, cwd, branch });
      }
    }
    return [...known.values()];
  };
}

/** `cwd` comes after the message body, which can be any length, so whole lines are read. */
function readStart(file: string): Pick<Transcript, 'cwd' | 'branch'> {
  for (const line of linesOf(file)) {
    const record = line.includes('"cwd"') ? parseRecord(line.toString('utf8')) : null;
    const cwd = textOrNull(record?.cwd);
    if (cwd && /^(?:[/\\]|[A-Za-z]:[\\/])/.test(cwd) && !cwd.includes('\0'))
      return { cwd, branch: textOrNull(record?.gitBranch) };
  }
  return { cwd: null, branch: null };
}

/** The user's own title, else the generated one, else the first prompt. A rename is appended, so all is read. */
export function readTitle(file: string): string | null {
  let custom: string | null = null;
  let generated: string | null = null;
  let prompt: string | null = null;
  for (const line of linesOf(file)) {
    if (!line.includes('-title"') && (prompt || !line.includes('"user"'))) continue;
    const record = parseRecord(line.toString('utf8'));
    if (record?.type === 'custom-title') custom = textOrNull(record.customTitle) ?? custom;
    if (record?.type === 'ai-title') generated = textOrNull(record.aiTitle) ?? generated;
    if (record?.type === 'user' && !record.isMeta) prompt ??= promptOf(record.message);
  }
  const title = custom ?? generated ?? prompt;
  return title && shorten(oneLine(title), 100);
}

function promptOf(message: unknown): string | null {
  const content = isRecord(message) ? message.content : null;
  const block: unknown = Array.isArray(content) ? content.find((part) => isRecord(part) && part.type === 'text') : null;
  const text = textOrNull(isRecord(block) ? block.text : content);
  // Slash commands and reminders are stored as tagged text.
  return text?.startsWith('<') ? null : text;
}
