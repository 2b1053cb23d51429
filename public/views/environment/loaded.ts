import { h } from '../../dom.js';
import type { Segment } from './segment.js';

export function loadedSegment(): Segment {
  return { element: h('div', { class: 'segment' }), update() {} };
}
