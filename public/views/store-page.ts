import type { Context, View } from '../context.js';
import { fill, h } from '../dom.js';
import type { Tab } from '../route.js';
import { cleanupView } from './cleanup.js';
import { environmentView } from './environment.js';
import { memoryView } from './memory.js';
import { storeHeader } from './store-header.js';

const CREATORS: Readonly<Record<Tab, (context: Context) => View>> = {
  cleanup: cleanupView,
  memory: memoryView,
  environment: environmentView,
};

/** A tab is made when it is first opened and then only hidden, so that it is found as it was left. */
export function storePage(): View {
  const header = h('header', { class: 'store-header' });
  const element = h('div', { class: 'store' }, header);
  const tabs = new Map<Tab, View>();
  return {
    element,
    onKey: (event) => [...tabs.values()].find((view) => !view.element.hidden)?.onKey?.(event),
    update(context) {
      const { tab } = context.route;
      fill(header, storeHeader(context));
      const view = tabs.get(tab) ?? CREATORS[tab](context);
      if (!tabs.has(tab)) element.append(view.element);
      tabs.set(tab, view);
      for (const other of tabs.values()) other.element.hidden = other !== view;
      view.update(context);
    },
  };
}
