import type { Context, View } from '../context.js';
import { fill, h } from '../dom.js';
import { memoryHref } from '../route.js';
import { checkpointsView } from './checkpoints.js';
import { notesView } from './notes.js';
import { reviewView } from './review.js';

const PARTS = [
  { name: null, title: 'Notes', create: notesView },
  { name: 'review', title: 'Review', create: reviewView },
  { name: 'changes', title: 'Changes', create: checkpointsView },
] as const;

type Part = (typeof PARTS)[number];

/** A part is made when it is first opened and then only hidden, so that it is found as it was left. */
export function memoryView(): View {
  const nav = h('nav', { class: 'segments', 'aria-label': 'Views of the memories' });
  const element = h('div', { class: 'store' }, h('div', { class: 'segment-bar' }, nav));
  const made = new Map<Part, View>();
  let shown: View | undefined;
  return {
    element,
    onKey: (event) => shown?.onKey?.(event),
    update(context: Context) {
      const current = PARTS.find(({ name }) => name === context.route.segment) ?? PARTS[0];
      const link = (part: Part): HTMLElement =>
        h(
          'a',
          {
            href: memoryHref(context.store.id, part.name),
            'aria-current': part === current,
            'data-key': `part:${part.title}`,
          },
          part.title,
        );
      fill(nav, PARTS.map(link));
      shown = made.get(current) ?? current.create(context);
      if (!made.has(current)) element.append(shown.element);
      made.set(current, shown);
      for (const other of made.values()) other.element.hidden = other !== shown;
      shown.update(context);
    },
  };
}
