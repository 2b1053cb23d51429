import { messageOf, Refusal } from '../core/errors.js';
import { causeOf, codeOf } from '../disk/files.js';
import { packageVersion } from '../disk/package.js';
import { checkCommand } from './check.js';
import { COMMON_FLAGS, type Command, EXIT, parseArguments } from './command.js';
import { contextCommand } from './context.js';
import { deleteCommand } from './delete.js';
import { printHelp, usageOf } from './help.js';
import { listCommand } from './list.js';
import { logCommand } from './log.js';
import { migrateCommand } from './migrate.js';
import { purgeCommand } from './purge.js';
import { scopeCommand } from './scope.js';
import { searchCommand } from './search.js';
import { serveCommand } from './serve.js';
import { print, printJson, styled, tell } from './terminal.js';
import { tidyCommand } from './tidy.js';
import { undoCommand } from './undo.js';

const COMMANDS: readonly Command[] = [
  serveCommand,
  checkCommand,
  contextCommand,
  listCommand,
  searchCommand,
  tidyCommand,
  scopeCommand,
  migrateCommand,
  deleteCommand,
  logCommand,
  undoCommand,
  purgeCommand,
];

/** Gives the exit code. */
export async function main(argv: readonly string[]): Promise<number> {
  outliveBrokenOutput();
  try {
    return await dispatch(argv);
  } catch (error) {
    const code = error instanceof Refusal ? error.code : 'internal';
    if (argv.includes('--json')) printJson({ error: { code, message: messageOf(error) } });
    tell(styled('red', 'error: '), messageOf(error));
    if (code === 'internal' && error instanceof Error)
      for (const line of error.stack?.split('\n').slice(1) ?? []) tell(line);
    if (code === 'bad-input') return EXIT.usage;
    return code === 'setup' || code === 'internal' ? EXIT.setup : EXIT.refused;
  }
}

/** A reader such as `head` may leave early, or the disk may fill. Neither must stop a change half-way. */
function outliveBrokenOutput(): void {
  let failure: unknown;
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') failure ??= error;
  });
  process.once('exit', () => {
    if (!failure) return;
    tell(styled('red', 'error: '), `The output could not be written: ${causeOf(failure)}.`);
    process.exitCode = EXIT.setup;
  });
}

async function dispatch(argv: readonly string[]): Promise<number> {
  // Options may come before the command, so it is found by a first pass that knows them all.
  const everyFlag = Object.fromEntries([COMMON_FLAGS, ...COMMANDS.map(({ flags }) => flags)].flatMap(Object.entries));
  const [name = '', ...words] = parseArguments(argv, everyFlag).words;
  const wanted = name === 'help' ? (words[0] ?? '') : name;
  const command = COMMANDS.find((candidate) => candidate.name === wanted);
  if (!command)
    throw new Refusal(
      'bad-input',
      `Unknown command “${wanted}”. Run \`claude-memory-admin --help\` to see the commands.`,
    );

  const args = parseArguments(argv, { ...COMMON_FLAGS, ...command.flags });
  if (args.has('help') || name === 'help') printHelp(command, COMMANDS);
  else if (args.has('version')) print(packageVersion());
  else if (words.length < command.words[0] || words.length > command.words[1])
    throw new Refusal('bad-input', `Usage: ${usageOf(command)}`);
  else return command.run({ ...args, words });
  return EXIT.fine;
}
