import type { MemorySummary } from '../../lib/core/api.js';
import type { Context } from '../context.js';
import { openChange } from '../dialogs/change.js';
import { button, type Child } from '../dom.js';

export function selectionActions(context: Context, selected: readonly MemorySummary[]): Child {
  const items = selected.map(({ file }) => file);
  return [
    button('Fold…', () => openChange(context, { kind: 'fold', items })),
    button('Delete selected…', () => openChange(context, { kind: 'delete', items }), { class: 'danger' }),
  ];
}
