import { type Command, EXIT } from './command.js';

export const tidyCommand: Command = {
  name: 'tidy',
  usage: '',
  summary: '',
  words: [0, 0],
  flags: {},
  run: async () => EXIT.setup,
};
