import { type Command, EXIT } from './command.js';

export const mcpCommand: Command = {
  name: 'mcp',
  usage: '',
  summary: '',
  words: [0, 0],
  flags: {},
  run: async () => EXIT.setup,
};
