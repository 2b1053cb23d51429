import { type Command, EXIT } from './command.js';

export const consolidateCommand: Command = {
  name: 'consolidate',
  usage: '',
  summary: '',
  words: [0, 0],
  flags: {},
  run: async () => EXIT.setup,
};
