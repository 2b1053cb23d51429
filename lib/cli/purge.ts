import { applyPurge, planPurge } from '../actions/trash.js';
import { Refusal } from '../core/errors.js';
import { count, formatBytes } from '../core/text/words.js';
import { type Command, WRITE_FLAGS } from './command.js';
import { styled } from './terminal.js';
import { GLOBAL_HELP, openSubject, runWrite } from './write.js';

export const purgeCommand: Command = {
  name: 'purge',
  usage: 'STORE [ID]',
  summary: 'erase saved copies from the trash, for good',
  details: ['Give the ID of an operation from `log`, or --all. What is purged can no longer be undone.', GLOBAL_HELP],
  words: [1, 2],
  flags: {
    all: { help: 'purge every operation' },
    secrets: { help: 'purge every copy of the secrets that ID took out' },
    ...WRITE_FLAGS,
  },
  async run(args) {
    const [, id] = args.words;
    if (args.has('all') === (id !== undefined) || (args.has('all') && args.has('secrets'))) {
      throw new Refusal('bad-input', 'Give either the ID of an operation or --all.');
    }
    const opened = await openSubject(args);
    const purge = planPurge(
      opened,
      id === undefined ? { scope: 'all' } : { scope: args.has('secrets') ? 'secrets' : 'operation', id },
    );
    const { operations, others, bytes } = purge;
    return runWrite(args, opened, {
      show(line) {
        line(styled('bold', `Purge ${count(operations.length, 'operation')}, ${formatBytes(bytes)}`));
        for (const operation of operations) line('  ', styled('cyan', operation.id), `  ${operation.label}`);
        for (const name of others) line('  ', styled('cyan', name), '  in no usable record');
      },
      warning: 'This erases the only saved copies. These changes can never be undone afterwards.',
      dryRun: { operations, others, bytes },
      declined: { operations: [], others: [], bytes: 0 },
      apply: () => applyPurge(opened, purge),
      done: () => `${formatBytes(bytes)} erased.`,
    });
  },
};
