import type { Context, View } from '../context.js';
import { h } from '../dom.js';
import { memoryListView } from './memory-list.js';
import { readerView } from './reader.js';

export function memoryView(first: Context): View {
  const [list, reader] = [memoryListView(first), readerView()];
  const element = h('div', { class: 'memory' }, list.element, reader.element);
  return {
    element,
    update(context) {
      // A narrow screen has room for only one of the two.
      element.classList.toggle('reading', context.route.file !== null);
      list.update(context);
      reader.update(context);
    },
  };
}
