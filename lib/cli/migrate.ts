import { type Command, EXIT } from './command.js';

export const migrateCommand: Command = {
  name: 'migrate',
  usage: '',
  summary: '',
  words: [0, 0],
  flags: {},
  run: async () => EXIT.setup,
};
