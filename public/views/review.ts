import type { View } from '../context.js';
import { h } from '../dom.js';

export function reviewView(): View {
  return { element: h('div', { class: 'page' }), update() {} };
}
