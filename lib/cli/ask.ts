import { type Command, EXIT } from './command.js';

export const askCommand: Command = {
  name: 'ask',
  usage: '',
  summary: '',
  words: [0, 0],
  flags: {},
  run: async () => EXIT.setup,
};
