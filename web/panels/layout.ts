// Which nodes of a dependency graph to draw, and where.
import {Graph as Diagram, layout} from '@dagrejs/dagre';
import type {GraphNode} from './data.js';

export const BOX = {width: 132, height: 42};

// Past these a drawing is neither quick nor legible.
const MOST_NODES = 80;
const MOST_EDGES = 200;
const FEW_EDGES = 24;

export type Edge = [from: number, to: number];
interface Place {
  x: number;
  y: number;
}

export interface Excerpt {
  nodes: number[];
  edges: Edge[];
  implied: number;
}

export interface Drawing {
  width: number;
  height: number;
  places: Map<number, Place>;
  paths: {edge: Edge; path: string}[];
}

/** Breadth first, along edges both ways; then whatever is next in the schedule. */
function nearest(nodes: GraphNode[], centre: number, most: number): number[] {
  const neighbours = nodes.map(node => node.edges.map(edge => edge.from));
  nodes.forEach((node, to) => node.edges.forEach(({from}) => neighbours[from]?.push(to)));
  const found = new Set([centre]);
  for (const node of found)
    for (const next of neighbours[node] ?? []) if (found.size < most) found.add(next);
  for (
    let node = Math.max(0, Math.min(centre, nodes.length - most));
    node < nodes.length && found.size < most;
    node++
  )
    found.add(node);
  return [...found].sort((a, b) => a - b);
}

/** Unless there are few, it leaves out each edge that a longer path implies. */
function excerptOf(nodes: GraphNode[], chosen: number[]): Excerpt {
  const shown = new Set(chosen);
  const ancestors = new Map<number, Set<number>>();
  const excerpt: Excerpt = {nodes: chosen, edges: [], implied: 0};
  const few = nodes.reduce((sum, node) => sum + node.edges.length, 0) <= FEW_EDGES;
  for (const to of chosen) {
    const parents = (nodes[to]?.edges ?? []).map(edge => edge.from).filter(from => shown.has(from));
    const further = new Set(parents.flatMap(from => [...(ancestors.get(from) ?? [])]));
    for (const from of parents)
      if (further.has(from) && !few) excerpt.implied++;
      else excerpt.edges.push([from, to]);
    ancestors.set(to, new Set([...further, ...parents]));
  }
  return excerpt;
}

/** All of a small graph, or the part of a large one that is around `centre`. */
export function chooseExcerpt(nodes: GraphNode[], centre: number): Excerpt {
  for (let most = nodes.length <= MOST_NODES ? MOST_NODES : 24; ; most >>= 1) {
    const excerpt = excerptOf(nodes, nearest(nodes, centre, most));
    if (excerpt.edges.length <= MOST_EDGES || most === 1) return excerpt;
  }
}

function curve([first, ...rest]: Place[]): string {
  const steps = rest.map((point, index) => {
    const next = rest[index + 1];
    return next
      ? `Q${point.x} ${point.y} ${(point.x + next.x) / 2} ${(point.y + next.y) / 2}`
      : `L${point.x} ${point.y}`;
  });
  return `M${first?.x} ${first?.y}${steps.join('')}`;
}

export function draw({nodes, edges}: Excerpt): Drawing {
  const diagram = new Diagram().setGraph({
    nodesep: 14,
    ranksep: 26,
    edgesep: 10,
    marginx: 4,
    marginy: 4
  });
  for (const node of nodes) diagram.setNode(String(node), {...BOX});
  for (const [from, to] of edges) diagram.setEdge(String(from), String(to), {});
  layout(diagram);
  const {width = 0, height = 0} = diagram.graph() as {width?: number; height?: number};
  return {
    width,
    height,
    places: new Map(nodes.map(node => [node, diagram.node(String(node)) as Place])),
    paths: edges.map(edge => ({
      edge,
      path: curve((diagram.edge(String(edge[0]), String(edge[1])) as {points: Place[]}).points)
    }))
  };
}
