import { type Command, EXIT } from './command.js';

export const setupCommand: Command = {
  name: 'setup',
  usage: '',
  summary: '',
  words: [0, 0],
  flags: {},
  run: async () => EXIT.setup,
};
