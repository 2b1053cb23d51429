import { search } from '../actions/search.js';
import { Refusal } from '../core/errors.js';
import { markRanges } from '../core/text/lines.js';
import { count } from '../core/text/words.js';
import { ANY_NUMBER, type Command, EXIT, wholeNumber } from './command.js';
import { withProgress } from './progress.js';
import { startSession } from './session.js';
import { print, printJson, styled, tell } from './terminal.js';

const SHOWN = 20;
const EVERY_RESULT = 1_000_000;

export const searchCommand: Command = {
  name: 'search',
  usage: 'QUERY',
  summary: 'search names, descriptions, bodies and hooks in every store',
  details: ['Every word must be there, in any order. Double quotes inside QUERY keep a phrase together.'],
  words: [1, ANY_NUMBER],
  flags: { limit: { value: 'N', help: `print the best N results (default ${SHOWN}; all with --json)` } },
  async run(args) {
    const query = args.words.join(' ').trim();
    if (query === '') throw new Refusal('bad-input', 'Give some words to search for.');
    const limit = wholeNumber(args, 'limit', 1, EVERY_RESULT) ?? (args.has('json') ? EVERY_RESULT : SHOWN);
    const { workspace, survey } = await startSession(args);
    const { results, total } = await withProgress(args, 'Searching', () => search(workspace, survey, query, 0, limit));
    if (args.has('json')) {
      printJson({ results, total });
      return EXIT.fine;
    }
    for (const result of results) {
      print(styled('dim', `${result.storeName}  `), styled('cyan', result.file));
      print('  ', ...markRanges(result.snippet, result.highlights, (part) => styled('bold', part)));
    }
    if (total === 0) tell(`No memory holds every word of “${query}”.`);
    if (total > results.length)
      tell(`These are the best ${results.length} of ${count(total, 'result')}. Use --limit for more.`);
    return EXIT.fine;
  },
};
