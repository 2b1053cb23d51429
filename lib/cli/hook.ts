import { type Command, EXIT } from './command.js';

export const hookCommand: Command = {
  name: 'hook',
  usage: '',
  summary: '',
  words: [0, 0],
  flags: {},
  run: async () => EXIT.setup,
};
