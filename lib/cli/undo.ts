import { type Command, WRITE_FLAGS } from './command.js';
import { startSession } from './session.js';
import { runChange } from './write.js';

export const undoCommand: Command = {
  name: 'undo',
  usage: 'STORE [ID]',
  summary: 'take a change back, keeping what was written since',
  details: ['With no ID, takes back the newest change still in effect. To redo, give the ID of an undo.'],
  words: [1, 2],
  flags: WRITE_FLAGS,
  async run(args) {
    const [reference = '', id] = args.words;
    return runChange(args, await (await startSession(args)).open(reference), { kind: 'undo', id });
  },
};
