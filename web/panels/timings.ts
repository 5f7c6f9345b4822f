// Rows of p50s and p95s, and a graph's nodes as such rows.
import {html, type TemplateResult} from 'lit';
import type {Graph, GraphNode, Mean, Percentiles} from './data.js';
import {DASH, count, duration, label, mean, percentile} from './format.js';
import {familyOf} from './kinds.js';
import type {PartView, Pass} from './panel.js';
import type {Column, Row} from './table.js';
import {meter, type Tile} from './widgets.js';

export interface Timed extends Row {
  kind: string;
  gpu: Percentiles | null;
  cpu: Percentiles | null;
  gpu_mean: Mean | null;
  cpu_mean: Mean | null;
}

export interface NodeRow extends Timed {
  index: number;
  node: GraphNode;
  remark: string;
  /** None if it never ran. */
  pass: Pass | undefined;
}

export const typical = (row: Timed, clock: 'gpu' | 'cpu'): number | undefined =>
  row[`${clock}_mean`]?.ns ?? row[clock]?.p50_ns;

export const greatest = (rows: Timed[], clock: 'gpu' | 'cpu'): number =>
  rows.reduce((most, row) => Math.max(most, typical(row, clock) ?? 0), 0);

export function timeTile(
  title: string,
  stats: Percentiles | null | undefined,
  average: Mean | null | undefined,
  why: string
): Tile {
  if (average) return [title, average.ns ? `~${duration(average.ns)}` : DASH, mean(average)];
  return [
    `${title}, p50`,
    percentile(stats, 'p50'),
    stats ? `p95 ${percentile(stats, 'p95')}` : why
  ];
}

export const clockColumns = <Item extends Timed>(clock: 'gpu' | 'cpu'): [Column<Item>, Column<Item>] => [
  {
    title: `${clock.toUpperCase()} p50`,
    cell: row => percentile(row[clock], 'p50'),
    value: row => typical(row, clock)
  },
  {
    title: `${clock.toUpperCase()} p95`,
    cell: row => percentile(row[clock], 'p95'),
    value: row => row[clock]?.p95_ns
  }
];

export function timeColumns<Item extends Timed>(rows: Item[]): Column<Item>[] {
  const most = greatest(rows, 'gpu') || 1;
  const gauge = (row: Item): TemplateResult => {
    const low = row.gpu_mean?.low_ns ?? row.gpu?.p50_low_ns;
    const high = row.gpu_mean?.high_ns ?? row.gpu?.p50_high_ns;
    const interval: [number, number] | undefined = high
      ? [(low ?? 0) / most, high / most]
      : undefined;
    return html`<span class="gauge"
      >${meter((typical(row, 'gpu') ?? 0) / most, familyOf(row.kind), interval)}${percentile(row.gpu, 'p50')}</span
    >`;
  };
  const [[gpu50, gpu95], [cpu50, cpu95]] = [clockColumns<Item>('gpu'), clockColumns<Item>('cpu')];
  return [{...gpu50, cell: gauge}, gpu95, cpu50, {...cpu95, priority: 'medium'}];
}

export const nodeColumns = (rows: NodeRow[]): Column<NodeRow>[] => [
  {
    title: 'Group or kind',
    words: true,
    priority: 'low',
    value: ({node}) => node.group ?? node.kind,
    cell: ({node}) => label(node.group ?? node.kind)
  },
  ...timeColumns(rows)
];

/** What goes with a row's dashes. */
export function remarksOn(row: Omit<Timed, 'name' | 'remark'>, why: string): (string | false | null)[] {
  const untimed = !row.gpu && !row.gpu_mean && row.kind !== 'cpu';
  return [
    row.gpu_mean && `GPU ${mean(row.gpu_mean)}`,
    row.cpu_mean && `CPU ${mean(row.cpu_mean)}`,
    untimed && (row.kind === 'copy' && row.cpu ? `CPU-timed: ${why}` : `no GPU time: ${why}`)
  ];
}

export const joined = (remarks: (string | false | null)[]): string =>
  remarks.filter(Boolean).join('; ');

/** The passes of a graph and of its nodes, the latter by name. A node may lie in a group. */
export function passesOfGraph(
  {scopes}: PartView,
  graph: Graph
): {whole: Pass | undefined; nodes: Map<string, Pass>} {
  const parentOf = (pass: Pass | undefined): Pass | undefined => scopes[pass?.parent ?? -1];
  const isGraph = (pass: Pass | undefined): boolean => pass?.kind === 'group' && pass.name === graph.id;
  const kinds = new Map(graph.nodes.map(node => [node.id, node.kind]));
  const nodes = new Map<string, Pass>();
  let whole: Pass | undefined;
  for (const pass of scopes) {
    if (kinds.get(pass.name) !== pass.kind || nodes.has(pass.name)) continue;
    const holder = [parentOf(pass), parentOf(parentOf(pass))].find(isGraph);
    if (holder) nodes.set(pass.name, pass);
    whole ??= holder;
  }
  return {whole: whole ?? scopes.find(isGraph), nodes};
}

export function nodeRows(view: PartView, graph: Graph): NodeRow[] {
  const passes = passesOfGraph(view, graph).nodes;
  return graph.nodes.map((node, index) => {
    const pass = passes.get(node.id);
    const {gpu_mean = null, cpu_mean = null} = pass ?? {};
    // Under a coarse clock only passes have ranges and means.
    const {gpu, cpu} = pass && (gpu_mean || cpu_mean) ? pass : node;
    const times = {kind: node.kind, gpu, cpu, gpu_mean, cpu_mean};
    const neverRan = node.skipped > 0 && !cpu && !cpu_mean;
    const remark = node.culled
      ? 'culled: nothing reads what it writes'
      : joined([
          node.skipped > 0 && `skipped in ${count(node.skipped)} of ${count(graph.encodings)}`,
          ...(neverRan ? [] : remarksOn(times, view.why(node.reason)))
        ]);
    return {...times, name: node.id, remark, index, node, pass};
  });
}
