import {
  type CaptureView,
  describeCalls,
  type Failure,
  type SnapshotsView,
  type Switch,
  sendingsOf,
  switchesOf,
} from '../../../lib/core/environment/capture.js';
import type { Snapshot } from '../../../lib/core/snapshots/snapshot.js';
import { shortPath } from '../../../lib/core/text/phrases.js';
import { count, countMemories, formatNumber } from '../../../lib/core/text/words.js';
import { classes, h } from '../../dom.js';
import { facts, notice, severityMark } from '../../widgets/marks.js';
import { paged } from '../../widgets/paged.js';
import { ago } from '../../wording.js';
import { ask, card, fetched, type Segment } from './segment.js';

export function captureSegment(): Segment {
  return fetched(
    (context) => ask<CaptureView>(context, 'capture'),
    (view, { app: { home } }) => [
      card(
        'On and off',
        h(
          'p',
          { class: 'lead' },
          'Each is off until you turn it on. Run its command in ',
          view.folder ? h('code', null, shortPath(view.folder, home)) : 'the project’s folder',
          '.',
        ),
        h('div', null, switchesOf(view, home).map(switchRow)),
      ),
      card('What is sent where', facts(sendingsOf(view))),
      modelCard(view, home),
      snapshotsCard(view.snapshots),
    ],
  );
}

function command(words: string): HTMLElement {
  return h('code', { class: 'command' }, `claude-memory-admin ${words}`);
}

function when(time: string): HTMLElement {
  return h('time', { datetime: time, title: new Date(time).toLocaleString('en-GB') }, ago(time));
}

function failureNotice(what: string, { time, message }: Failure): HTMLElement {
  return notice('warning', h('p', null, message), h('p', { class: 'muted' }, `${what}, `, when(time)));
}

function switchRow({ name, isOn, detail, warning, command: words }: Switch): HTMLElement {
  return h(
    'div',
    { class: 'switch', role: 'group', 'aria-label': name },
    h('strong', null, name),
    h('span', { class: classes('tag', isOn && 'on') }, isOn ? 'On' : 'Off'),
    h('div', null, h('p', { class: 'muted' }, detail), warning && h('p', null, severityMark('warning'), ' ', warning)),
    words && command(words),
  );
}

function modelCard({ model, capture, installed }: CaptureView, home: string): HTMLElement {
  const { today, cap } = model;
  const isSpent = cap > 0 && today.calls >= cap;
  const used = h('span', { class: 'used' });
  used.style.width = `${cap > 0 ? Math.min(100, (today.calls / cap) * 100) : 0}%`;
  const key = model.keySource
    ? ['with the key from ', h('code', null, shortPath(model.keySource, home))]
    : 'with no key yet';
  return card(
    'Model calls',
    installed.hooks.length > 0 && model.problem && notice('warning', h('p', null, model.problem)),
    isSpent && notice('warning', h('p', null, 'The daily cap is reached. Calls start again at midnight UTC.')),
    capture.failures.map((failure) => failureNotice(`The ${failure.step} step`, failure)),
    facts([
      ['Model', [`${model.name}, `, model.access === 'claude' ? 'through your logged-in claude' : key]],
      [
        'Today',
        [
          h('p', null, describeCalls(today, cap)),
          h('span', { class: classes('bar', 'calls', isSpent && 'warning'), 'aria-hidden': true }, used),
        ],
      ],
      ['In all', describeCalls(model.total)],
      model.failure && ['Last failure', [when(model.failure.time), `: ${model.failure.message}`]],
      [
        'Captures here',
        capture.lastTime
          ? [
              `${formatNumber(capture.captures)}, the last `,
              when(capture.lastTime),
              `; ${countMemories(capture.saved)} saved`,
            ]
          : 'None yet',
      ],
    ]),
    h(
      'p',
      { class: 'muted' },
      'Every project shares the cap. To change it, the model or the key, see ',
      command('key --help'),
      '.',
    ),
  );
}

function snapshotsCard({ total, newest, leftOut, leftOutCount, failure, problem }: SnapshotsView): HTMLElement {
  const unnamed = leftOutCount - leftOut.length;
  return card(
    total > 0 ? count(total, 'snapshot') : 'Snapshots',
    failure && failureNotice('The last attempt', failure),
    total === 0
      ? h('p', { class: 'muted' }, problem ?? ['None yet. To take one now, run ', command('snapshot take'), '.'])
      : [
          paged(newest, 8, snapshotRow),
          total > newest.length &&
            h(
              'p',
              { class: 'muted' },
              `These are the newest ${newest.length}. For all, run `,
              command(`snapshot list --limit ${total}`),
              '.',
            ),
          h(
            'p',
            { class: 'muted' },
            'To go back to one, with a preview first, run ',
            command('snapshot restore ID'),
            '.',
          ),
        ],
    leftOut.length > 0 &&
      facts([
        [
          'Left out last time',
          [
            paged(leftOut, 5, ({ path, detail }) =>
              h('p', null, h('code', null, path), ' ', h('span', { class: 'muted' }, detail)),
            ),
            unnamed > 0 &&
              h(
                'p',
                { class: 'muted' },
                `And ${formatNumber(unnamed)} more, named by `,
                command('snapshot take --dry-run'),
                '.',
              ),
          ],
        ],
      ]),
  );
}

function snapshotRow({ id, time, message, worktree }: Snapshot): HTMLElement {
  return h(
    'div',
    { class: 'snapshot' },
    h('code', { class: 'command' }, id.slice(0, 8)),
    h('span', null, message, worktree && [' ', h('span', { class: 'tag' }, worktree)]),
    h('span', { class: 'muted' }, when(time)),
  );
}
