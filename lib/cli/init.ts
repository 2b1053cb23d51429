import { type Command, EXIT } from './command.js';

export const initCommand: Command = {
  name: 'init',
  usage: '',
  summary: '',
  words: [0, 0],
  flags: {},
  run: async () => EXIT.setup,
};
