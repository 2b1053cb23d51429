import { INDEX_FILE, NOTE_TYPES, stemOf } from '../memory/paths.js';
import type { GraphData } from './data.js';

export type Role = 'note' | 'hub' | 'index' | 'orphan' | 'dead';

export interface NodeFacts {
  readonly title: string;
  readonly type: string | null;
  readonly isHub: boolean;
  readonly isOrphan: boolean;
}

export interface GraphNode {
  /** Its file or, for a dead link, a slash and what is asked for: no file starts so. */
  readonly key: string;
  readonly title: string;
  /** One of Claude Code's four, or `other`. */
  readonly type: string;
  readonly role: Role;
  /** The index or a hub, reached or not. */
  readonly isList: boolean;
  readonly linksTo: GraphNode[];
  readonly linkedFrom: GraphNode[];
}

/** By key. */
export type Network = ReadonlyMap<string, GraphNode>;

export const MAX_DEPTH = 4;
/** About as many labels as fit on a screen. */
const READABLE = 60;

/** `known` runs beside `data.files`. */
export function buildNetwork(data: GraphData, known: readonly (NodeFacts | undefined)[]): Network {
  const node = (key: string, title: string, role: Role, facts?: NodeFacts): GraphNode => ({
    key,
    title,
    role,
    type: NOTE_TYPES.find((type) => type === facts?.type?.toLowerCase()) ?? 'other',
    isList: role === 'index' || facts?.isHub === true,
    linksTo: [],
    linkedFrom: [],
  });
  const nodes = data.files.map((file, i) => {
    if (file === INDEX_FILE) return node(file, file, 'index');
    const facts = known[i];
    return node(file, facts?.title ?? stemOf(file), facts?.isOrphan ? 'orphan' : facts?.isHub ? 'hub' : 'note', facts);
  });
  const network = new Map(nodes.map((each) => [each.key, each]));
  for (const wanted of data.missing) {
    // Masking can make two names the same.
    const dead = network.get(`/${wanted}`) ?? node(`/${wanted}`, wanted, 'dead');
    network.set(dead.key, dead);
    nodes.push(dead);
  }
  data.links.forEach((targets, i) => {
    for (const target of targets) {
      const [from, to] = [nodes[i], nodes[target]];
      if (!from || !to) continue;
      from.linksTo.push(to);
      to.linkedFrom.push(from);
    }
  });
  return network;
}

export function neighboursOf(node: GraphNode): GraphNode[] {
  return [...new Set([...node.linksTo, ...node.linkedFrom])];
}

export function degreeOf(node: GraphNode): number {
  return node.linksTo.length + node.linkedFrom.length;
}

/** Notes before lists, which are well connected by trade, and dead links last. */
export function byConnections(nodes: Iterable<GraphNode>): GraphNode[] {
  const rank = (node: GraphNode): number => (node.role === 'dead' ? 2 : Number(node.isList));
  return [...nodes].sort((a, b) => rank(a) - rank(b) || degreeOf(b) - degreeOf(a));
}

/** Nearest first. Lists are reached but not passed through, or everything would be two steps from everything. */
export function neighbourhood(centre: GraphNode, depth: number): GraphNode[] {
  const steps = new Map([[centre, 0]]);
  for (const [node, step] of steps) {
    if (step === depth) break;
    if (node.isList && node !== centre) continue;
    for (const next of neighboursOf(node)) if (!steps.has(next)) steps.set(next, step + 1);
  }
  return [...steps.keys()];
}

export function readableDepth(centre: GraphNode): number {
  return [3, 2].find((depth) => neighbourhood(centre, depth).length <= READABLE) ?? 1;
}
