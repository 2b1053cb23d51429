import { listOperations } from '../actions/changes.js';
import { count } from '../core/text/words.js';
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
    const operations = listOperations(await (await startSession(args)).open(args.words[0] ?? ''));
    const rows = operations.map(({ id, time, changes, label, undone }) => [
      styled('cyan', id),
      new Date(time).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' }),
      count(changes.length, 'file'),
      undone ? styled('dim', `${label} (undone)`) : label,
    ]);
    if (args.has('json')) printJson({ operations });
    else if (rows.length === 0) tell('Nothing has been changed in this store.');
    else printTable(['ID', 'WHEN', 'CHANGED', 'WHAT'], rows);
    return EXIT.fine;
  },
};
