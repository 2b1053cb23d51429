import { type Command, EXIT } from './command.js';

export const keyCommand: Command = {
  name: 'key',
  usage: '',
  summary: '',
  words: [0, 0],
  flags: {},
  run: async () => EXIT.setup,
};
