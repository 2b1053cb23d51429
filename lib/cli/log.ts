import { readLog } from '../actions/trash.js';
import { count, formatBytes } from '../core/text/words.js';
import { type Command, EXIT } from './command.js';
import { printTable } from './format.js';
import { startSession } from './session.js';
import { printJson, styled, tell } from './terminal.js';

export const logCommand: Command = {
  name: 'log',
  usage: 'STORE',
  summary: 'list the changes made to a store, newest first',
  words: [1, 1],
  flags: {},
  async run(args) {
    const { operations, trashBytes, problems } = readLog(await (await startSession(args)).open(args.words[0] ?? ''));
    const rows = operations.map(({ id, time, changes, label, undone, bytes }) => [
      styled('cyan', id),
      new Date(time).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' }),
      count(changes.length, 'file'),
      formatBytes(bytes),
      undone ? styled('dim', `${label} (undone)`) : label,
    ]);
    if (args.has('json')) printJson({ operations, trashBytes, problems });
    else if (rows.length === 0) tell('Nothing has been changed in this store.');
    else printTable(['ID', 'WHEN', 'CHANGED', 'SIZE', 'WHAT'], rows);
    if (!args.has('json') && trashBytes > 0) tell(`The trash holds ${formatBytes(trashBytes)}.`);
    for (const problem of problems) tell(`Not listed: ${problem}`);
    return EXIT.fine;
  },
};
