import { compareText } from '../collections.js';
import { byConnections, degreeOf, type GraphNode, neighboursOf } from './network.js';

export interface Point {
  x: number;
  y: number;
}

export interface Dot extends Point {
  readonly node: GraphNode;
  readonly radius: number;
}

export interface Edge {
  readonly from: Dot;
  readonly to: Dot;
  /** `index` and `hub` are their pointers to notes that exist. */
  readonly kind: 'link' | 'index' | 'hub' | 'dead';
}

/** The part of a network that is drawn. Only the dots' positions change. */
export interface Scene {
  /** By key, from the middle outwards. */
  readonly dots: ReadonlyMap<string, Dot>;
  readonly edges: readonly Edge[];
  readonly centre: Dot | null;
}

const SPACING = 30;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** Gives every node a place that can be read at once: rings by distance from the middle, evenly filled. */
export function buildScene(nodes: readonly GraphNode[], centre: GraphNode | null): Scene {
  const dots = new Map<string, Dot>();
  for (const ring of ringsOf(nodes, centre)) {
    const inside = dots.size;
    ring.forEach((node, i) => {
      const distance = inside === 0 ? 0 : SPACING * Math.sqrt(inside + 1 + ((i * GOLDEN) % 1) * ring.length);
      const angle = ((i + 0.5) / ring.length + inside * GOLDEN) * 2 * Math.PI;
      const radius = node.role === 'index' ? 8 : Math.min(11, 3.2 + Math.sqrt(degreeOf(node)) * 0.9);
      dots.set(node.key, { node, radius, x: distance * Math.cos(angle), y: distance * Math.sin(angle) });
    });
  }
  const edges: Edge[] = [];
  for (const from of dots.values()) {
    const kind = from.node.role === 'index' ? 'index' : from.node.isList ? 'hub' : 'link';
    for (const { key, role } of from.node.linksTo) {
      const to = dots.get(key);
      if (to) edges.push({ from, to, kind: role === 'dead' ? 'dead' : kind });
    }
  }
  return { dots, edges, centre: (centre && dots.get(centre.key)) ?? null };
}

/** The middle's own cluster ring by ring, then the other clusters, then what stands alone, by type. */
function ringsOf(nodes: readonly GraphNode[], centre: GraphNode | null): GraphNode[][] {
  const left = new Set(nodes);
  const spread = (start: GraphNode): GraphNode[][] => {
    const rings = left.delete(start) ? [[start]] : [];
    for (const ring of rings) {
      const through = ring.filter((node) => node.role !== 'index' || node === centre);
      const next = through.flatMap(neighboursOf).filter((node) => left.delete(node));
      if (next.length > 0) rings.push(next);
    }
    return rings;
  };
  const middle = centre ?? nodes.find(({ role }) => role === 'index');
  const inner = middle ? spread(middle) : [];
  const clusters = byConnections(left).map(spread);
  const [main = [], ...others] = clusters.filter((rings) => rings.length > 1);
  const alone = clusters.filter((rings) => rings.length === 1).flat(2);
  alone.sort((a, b) => compareText(a.role, b.role) || compareText(a.type, b.type));
  return [...inner, ...main, others.flat(2), alone];
}

/** Puts dots where they were, and each new one beside a neighbour. Gives those that were there before. */
export function keepPlaces(scene: Scene, earlier: Scene): Set<Dot> {
  const kept = new Set<Dot>();
  let added = 0;
  for (const [key, dot] of scene.dots) {
    const before = earlier.dots.get(key);
    if (before) {
      kept.add(Object.assign(dot, { x: before.x, y: before.y }));
      continue;
    }
    const near = neighboursOf(dot.node).find((node) => node.role !== 'index' && earlier.dots.has(node.key));
    const beside = near && earlier.dots.get(near.key);
    const angle = ++added * GOLDEN * 2 * Math.PI;
    if (beside)
      Object.assign(dot, { x: beside.x + SPACING * Math.cos(angle), y: beside.y + SPACING * Math.sin(angle) });
  }
  return kept;
}
