import { type Command, EXIT } from './command.js';

export const scopeCommand: Command = {
  name: 'scope',
  usage: '',
  summary: '',
  words: [0, 0],
  flags: {},
  run: async () => EXIT.setup,
};
