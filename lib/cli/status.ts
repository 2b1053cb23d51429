import { type Command, EXIT } from './command.js';

export const statusCommand: Command = {
  name: 'status',
  usage: '',
  summary: '',
  words: [0, 0],
  flags: {},
  run: async () => EXIT.setup,
};
