import { type Checked, check, indexVerdict } from '../actions/check.js';
import { identityOf } from '../actions/stores.js';
import type { OpenStore } from '../actions/workspace.js';
import { groupBy } from '../core/collections.js';
import { RULES } from '../core/rules/check.js';
import { type Finding, SEVERITIES } from '../core/rules/finding.js';
import { shortPath } from '../core/text/phrases.js';
import { count, countMemories } from '../core/text/words.js';
import { ANY_NUMBER, type Command, EXIT } from './command.js';
import { describeMeter, INDEX_STATES, SEVERITY_STYLE } from './format.js';
import { startSession } from './session.js';
import { canAsk, print, printJson, styled, tell } from './terminal.js';

const ROWS_PER_GROUP = 10;

export const checkCommand: Command = {
  name: 'check',
  usage: '[STORE…]',
  summary: 'report what does not load, is broken or is at risk',
  details: ['With no STORE, checks every store. Exits 1 on an error, and 3 if there is no store to check.'],
  words: [0, ANY_NUMBER],
  flags: {
    all: { help: 'include advice, and print every row' },
    strict: { help: 'exit 1 on a warning too' },
    paths: { help: 'also look up paths in code spans in the project’s folder' },
  },
  async run(args) {
    const { workspace, survey, open } = await startSession(args);
    const named = new Map<string, OpenStore>();
    for (const word of args.words) {
      const opened = await open(word);
      named.set(opened.location.realDir, opened);
    }
    const stores = args.words.length > 0 ? [...named.values()] : await workspace.openAll(survey);
    const reports = stores.map((opened) => ({
      opened,
      ...check(opened, { advice: args.has('all'), paths: args.has('paths') }),
    }));
    for (const { opened, pathCheckProblem } of reports)
      if (pathCheckProblem) tell(`${opened.location.name}: ${pathCheckProblem}`);
    const all = reports.flatMap((report) => report.findings);

    if (args.has('json')) {
      printJson({
        stores: reports.map(({ opened, findings, dismissed }) => ({
          ...identityOf(opened),
          index: indexVerdict(opened),
          indexState: opened.store.indexState,
          meter: opened.store.load.meter,
          findings: findings.map(({ rule, severity, file, line, target, message }) => ({
            rule,
            severity,
            file,
            line,
            target,
            message,
          })),
          dismissedCount: dismissed.length,
        })),
      });
    } else if (reports.length > 0) {
      for (const report of reports) printStore(report.opened, report, args.has('all'));
      print(styled('bold', `Checked ${count(reports.length, 'store')}: ${tally(all)}.`));
      if (all.some(({ fixes }) => fixes.length > 0) && canAsk())
        tell(
          styled(
            'dim',
            `To preview and apply the fixes, run claude-memory-admin with ${args.has('root') ? '--root and ' : ''}no command.`,
          ),
        );
    }
    if (reports.length === 0) {
      tell(`No memory store was found in ${survey.projectsDir}, so nothing was checked.`);
      return EXIT.setup;
    }
    // Stores may be missing, so silence is not a pass.
    if (survey.problem && args.words.length === 0) return EXIT.setup;
    const fails = ({ severity }: Finding): boolean =>
      severity === 'error' || (severity === 'warning' && args.has('strict'));
    return all.some(fails) ? EXIT.found : EXIT.fine;
  },
};

function tally(findings: readonly Finding[]): string {
  const parts = SEVERITIES.flatMap((severity) => {
    const amount = findings.filter((finding) => finding.severity === severity).length;
    return amount > 0 ? count(amount, severity === 'advice' ? 'hint' : severity) : [];
  });
  return parts.join(', ') || 'nothing to fix';
}

function printStore(
  { location, store, journal }: OpenStore,
  { findings, dismissed }: Checked,
  everyRow: boolean,
): void {
  print(styled('bold', location.name), '  ', styled('dim', shortPath(location.dir, journal.host.home)));
  const { indexState, load, notes } = store;
  print(`  Index: ${indexState === 'present' ? describeMeter(load.meter) : INDEX_STATES[indexState]}`);
  const aside = dismissed.length > 0 ? ` (${dismissed.length} dismissed)` : '';
  const verdict = styled(findings[0] ? SEVERITY_STYLE[findings[0].severity] : 'green', tally(findings));
  print(`  ${countMemories(notes.size)}: `, verdict, aside);
  for (const group of groupBy(findings, (finding) => `${finding.severity} ${finding.rule}`).values()) {
    const [first] = group;
    if (!first) continue;
    const title = RULES.find((rule) => rule.id === first.rule)?.title ?? first.rule;
    print();
    print(
      '  ',
      styled(SEVERITY_STYLE[first.severity], first.severity),
      ' ',
      styled('bold', title),
      styled('dim', ` (${group.length}, ${first.rule})`),
    );
    const shown = everyRow ? group : group.slice(0, ROWS_PER_GROUP);
    for (const { file, line, message } of shown)
      print('    ', styled('cyan', line ? `${file}:${line}` : file), `  ${message}`);
    if (shown.length < group.length)
      print(styled('dim', `    and ${group.length - shown.length} more; --all prints them`));
  }
  print();
}
