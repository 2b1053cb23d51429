import { type Command, EXIT } from './command.js';

export const snapshotCommand: Command = {
  name: 'snapshot',
  usage: '',
  summary: '',
  words: [0, 0],
  flags: {},
  run: async () => EXIT.setup,
};
