/** How to start this program. Always by path, since its name in the registry belongs to another tool. */
export interface Program {
  readonly node: string;
  readonly bin: string;
}

export const PROGRAM_NAME = 'claude-memory-admin';

/** One word for a POSIX shell. Claude Code runs hooks in one on Windows too. */
export function shellWord(word: string): string {
  return /^[\w./:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

export function commandLine({ node, bin }: Program): string {
  return `${shellWord(node)} ${shellWord(bin)}`;
}
