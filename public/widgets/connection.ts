import { fill, h } from '../dom.js';
import { notice } from './marks.js';

export const connectionArea = h('div', { class: 'connection', role: 'status' });
let said = '';

export function showLost(refusal: string | null): void {
  const advice = refusal ?? 'Start claude-memory-admin again, and this page will catch up by itself.';
  if (advice !== said) fill(connectionArea, notice('warning', h('strong', null, 'The server is lost. '), advice));
  said = advice;
}

export function showConnected(): void {
  said = '';
  fill(connectionArea);
}

export function waiting(label: string): HTMLElement {
  return h('div', { class: 'loading waiting', role: 'status' }, label, h('span', { class: 'waiting-bar' }));
}
