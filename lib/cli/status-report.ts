import { projectStatus, type Status } from '../actions/status.js';
import { describeCalls, type Failure, switchesOf } from '../core/environment/capture.js';
import { shortPath } from '../core/text/phrases.js';
import { count, countMemories, formatNumber } from '../core/text/words.js';
import { type Arguments, EXIT } from './command.js';
import { describeMeter } from './format.js';
import { startSession } from './session.js';
import { localTime, shortId } from './snapshot-report.js';
import { type Piece, print, printJson, styled } from './terminal.js';

const LEFT_OUT_SHOWN = 5;

export async function printStatus(args: Arguments): Promise<number> {
  const { workspace } = await startSession(args);
  const status = await projectStatus(workspace, args.words[0] ?? '.');
  if (args.has('json')) printJson(status);
  else
    for (const section of [printStore, printMemories, printTokens, printSwitches, printCapture, printSnapshots])
      section(status, workspace.host.home);
  return EXIT.fine;
}

function heading(title: string, remark = ''): void {
  print();
  print(styled('bold', title), styled('dim', remark && `  ${remark}`));
}

function row(label: string, ...pieces: Piece[]): void {
  print(`  ${label.padEnd(20)}`, ...pieces);
}

function figure(amount: number): string {
  return `${formatNumber(amount).padStart(9)}  `;
}

function failureRow(label: string, failure: Failure | null): void {
  if (failure) row(label, styled('yellow', `${localTime(failure.time)}: ${failure.message}`));
}

function printStore({ folder, store, health: { errors, warnings } }: Status, home: string): void {
  print(styled('bold', shortPath(folder, home)));
  row('Store', store ? shortPath(store.dir, home) : 'none: auto memory is off here');
  if (store) row('Index', store.index ? describeMeter(store.index) : 'none yet');
  if (errors + warnings === 0) row('Health', styled('green', 'nothing needs fixing'));
  else {
    const found = `${count(errors, 'error')}, ${count(warnings, 'warning')}`;
    row('Health', styled(errors > 0 ? 'red' : 'yellow', found), styled('dim', '  `check .` and `context` list them'));
  }
}

function printMemories({ store, memories: { active, faded, archived, kinds } }: Status): void {
  if (!store) return;
  const fading = faded > 0 ? ` (${formatNumber(faded)} faded)` : '';
  heading('Memories', `${formatNumber(active)} active${fading}, ${formatNumber(archived)} archived`);
  for (const [kind, { count: amount, tokens }] of Object.entries(kinds))
    if (amount > 0) row(kind, figure(amount), styled('dim', count(tokens, 'token')));
}

function printTokens({ tokens }: Status): void {
  heading('Tokens', 'estimated');
  row('Instructions', figure(tokens.instructions), styled('dim', 'in every session'));
  row('Index', figure(tokens.index), styled('dim', 'in every session'));
  row('Memories', figure(tokens.onDemand), styled('dim', 'when Claude opens them'));
  row('Archived', figure(tokens.archived), styled('dim', 'when Claude searches for them'));
}

function printSwitches(status: Status, home: string): void {
  heading('Opt-in', 'and the command that changes each');
  for (const { name, isOn, detail, warning, command } of switchesOf(status, home)) {
    row(name, isOn ? styled('green', 'on   ') : 'off  ', styled('dim', command ?? detail));
    if (warning) row('', styled('yellow', warning));
  }
}

function printCapture({ isPrivate, installed, capture, model }: Status): void {
  if (
    installed.hooks.length + installed.mcp.length + capture.captures + capture.failures.length + model.total.calls ===
    0
  )
    return;
  heading('Capture', isPrivate ? 'this store is private, so nothing of it is sent' : '');
  const last = capture.lastTime ? `, the last at ${localTime(capture.lastTime)}` : '';
  row('Captures', `${formatNumber(capture.captures)}${last}; ${countMemories(capture.saved)} saved`);
  for (const failure of capture.failures) failureRow(`Failed ${failure.step}`, failure);
  row(
    'Model',
    model.problem
      ? styled('yellow', model.problem)
      : `${model.name}, ${model.origin ? `at ${model.origin}` : 'through claude'}`,
  );
  row('Today', describeCalls(model.today, model.cap), styled('dim', '  all projects'));
  row('In all', describeCalls(model.total));
  failureRow('Last failed call', model.failure);
}

function printSnapshots({ snapshots }: Status): void {
  const { enabled, remote, total, newest, leftOut, leftOutCount, failure, problem } = snapshots;
  if (!enabled && total === 0) return;
  heading('Snapshots', `${formatNumber(total)}, ${enabled && remote ? `with the remote ${remote}` : 'with no remote'}`);
  for (const { id, time, message } of newest)
    row('Newest', styled('cyan', shortId(id)), `  ${localTime(time)}  ${message}`);
  if (problem) row('Problem', styled('yellow', problem));
  failureRow('Failed', failure);
  const shown = leftOut.slice(0, LEFT_OUT_SHOWN);
  for (const [i, { path, detail }] of shown.entries())
    row(i === 0 ? 'Left out' : '', path, styled('dim', `  ${detail}`));
  if (leftOutCount > shown.length)
    row(
      '',
      styled('dim', `and ${formatNumber(leftOutCount - shown.length)} more, which \`snapshot take --dry-run\` names`),
    );
}
