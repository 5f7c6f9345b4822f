// Rows of p50s and p95s: a graph's nodes, or a recording's passes and groups.
import {html, type TemplateResult} from 'lit';
import type {Graph, GraphNode, Mean, Percentiles, Scope} from './data.js';
import {DASH, count, label, mean, percent, percentile} from './format.js';
import {familyOf} from './kinds.js';
import type {PartView} from './panel.js';
import type {Column, Row} from './table.js';
import {meter} from './widgets.js';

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
}

/** Its `path` stays the same as live data changes. */
export type ScopeRow = Timed & Scope & {path: string};

export const typical = (row: Timed, clock: 'gpu' | 'cpu'): number | undefined =>
  row[`${clock}_mean`]?.ns ?? row[clock]?.p50_ns;

export const greatest = (rows: Timed[], clock: 'gpu' | 'cpu'): number =>
  rows.reduce((most, row) => Math.max(most, typical(row, clock) ?? 0), 0);

function timeColumns<Item extends Timed>(rows: Item[]): Column<Item>[] {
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
  return [
    {title: 'GPU p50', cell: gauge, value: row => typical(row, 'gpu')},
    {
      title: 'GPU p95',
      cell: row => percentile(row.gpu, 'p95'),
      value: row => row.gpu?.p95_ns
    },
    {title: 'CPU p50', cell: row => percentile(row.cpu, 'p50'), value: row => typical(row, 'cpu')},
    {
      title: 'CPU p95',
      cell: row => percentile(row.cpu, 'p95'),
      value: row => row.cpu?.p95_ns,
      priority: 'medium'
    }
  ];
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

export const scopeColumns = (rows: ScopeRow[]): Column<ScopeRow>[] => [
  {title: 'Kind', words: true, priority: 'low', value: row => row.kind, cell: row => row.kind},
  {title: 'Calls', priority: 'low', value: row => row.calls, cell: row => count(row.calls)},
  {
    title: 'Share',
    priority: 'medium',
    value: row => row.share,
    cell: ({share, gpu, gpu_mean}) =>
      share === null ? DASH : `${gpu?.estimate || gpu_mean ? '~' : ''}${percent(share)}`
  },
  ...timeColumns(rows)
];

/** What goes with a row's dashes. */
function remarksOn(row: Omit<Timed, 'name' | 'remark'>, why: string): (string | false | null)[] {
  const untimed = !row.gpu && !row.gpu_mean && row.kind !== 'cpu';
  return [
    row.gpu_mean && `GPU ${mean(row.gpu_mean)}`,
    row.cpu_mean && `CPU ${mean(row.cpu_mean)}`,
    untimed && (row.kind === 'copy' && row.cpu ? `CPU-timed: ${why}` : `no GPU time: ${why}`)
  ];
}

const joined = (remarks: (string | false | null)[]): string => remarks.filter(Boolean).join('; ');

/** Each is followed by those within it. Rows with no share come last, in their own order. */
function costliestFirst(rows: ScopeRow[]): ScopeRow[] {
  const within = new Map<ScopeRow | undefined, ScopeRow[]>();
  for (const row of [...rows].sort((a, b) => (b.share ?? -1) - (a.share ?? -1))) {
    const parent = rows[row.parent ?? -1];
    if (!within.get(parent)?.push(row)) within.set(parent, [row]);
  }
  const listed = (parent?: ScopeRow): ScopeRow[] =>
    (within.get(parent) ?? []).flatMap(row => [row, ...listed(row)]);
  return listed();
}

export function scopeRows(view: PartView): ScopeRow[] {
  const rows: ScopeRow[] = [];
  for (const scope of view.scopes) {
    const why = view.why(scope.reason ?? 'below-resolution');
    const untimed = scope.unmeasured - (scope.references ?? 0);
    const remark = joined([
      scope.shader_name && `shader ${label(scope.shader_name)}`,
      ...remarksOn(scope, why),
      scope.gpu && !scope.gpu_mean && untimed > 0 && `${count(untimed)} untimed: ${why}`,
      scope.disturbs && 'disturbs the work'
    ]);
    rows.push({
      ...scope,
      remark,
      path: `${rows[scope.parent ?? -1]?.path ?? ''}\0${scope.kind}\0${scope.name}`,
      depth: scope.parent === null ? 0 : (rows[scope.parent]?.depth ?? 0) + 1
    });
  }
  return costliestFirst(rows);
}

/** Under a coarse clock only scopes have ranges and means. Those of the graph and its nodes, by name. */
export function coarseScopes(
  {scopes}: PartView,
  graph: Graph
): {whole: Scope | undefined; nodes: Map<string, Scope>} {
  const parentOf = (scope: Scope | undefined): Scope | undefined => scopes[scope?.parent ?? -1];
  const whole = scopes.find(scope => scope.kind === 'group' && scope.name === graph.id);
  const nodes = scopes.filter(
    scope =>
      whole &&
      (scope.gpu_mean || scope.cpu_mean) &&
      [parentOf(scope), parentOf(parentOf(scope))].includes(whole)
  );
  return {
    whole: whole?.gpu_mean || whole?.cpu_mean ? whole : undefined,
    nodes: new Map(nodes.map(scope => [scope.name, scope]))
  };
}

export function nodeRows(view: PartView, graph: Graph): NodeRow[] {
  const coarse = coarseScopes(view, graph).nodes;
  return graph.nodes.map((node, index) => {
    const {
      gpu,
      cpu,
      gpu_mean = null,
      cpu_mean = null
    }: Partial<Scope> | (GraphNode & Partial<Pick<Timed, 'gpu_mean' | 'cpu_mean'>>) = coarse.get(node.id) ?? node;
    const times = {kind: node.kind, gpu: gpu ?? null, cpu: cpu ?? null, gpu_mean, cpu_mean};
    const neverRan = node.skipped > 0 && !cpu && !cpu_mean;
    const remark = node.culled
      ? 'culled: nothing reads what it writes'
      : joined([
          node.skipped > 0 && `skipped in ${count(node.skipped)} of ${count(graph.encodings)}`,
          ...(neverRan ? [] : remarksOn(times, view.why(node.reason)))
        ]);
    return {...times, name: node.id, remark, index, node};
  });
}
