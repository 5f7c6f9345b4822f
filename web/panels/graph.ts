// <gpulap-graph>: a command graph's times, structure and memory; or passes and groups.
import {html, nothing, type TemplateResult} from 'lit';
import {keyed} from 'lit/directives/keyed.js';
import type {Counter, Graph, Percentiles} from './data.js';
import {Dependencies} from './dependencies.js';
import {best, stylesWith} from './element.js';
import {DASH, bytes, count, counted, label, percent, percentile} from './format.js';
import style from './graph.css';
import {passLink} from './links.js';
import {renderMemory} from './memory.js';
import {Panel, type PartView, type Pass} from './panel.js';
import common from './panel.css';
import {cpuColumns, gpuColumns, isBuild, rowOf, treeRows, type PassRow} from './pass-rows.js';
import type {ViewState} from './state.js';
import {Table, matches, type Column, type Row} from './table.js';
import {nodeColumns, nodeRows, passesOfGraph, timeColumns, timeTile, type NodeRow, type Timed} from './timings.js';
import {predecessorsOf, resourcesOf, workloadOf} from './uses.js';
import {card, facts, note, tiles, type Tile} from './widgets.js';

/** What a search finds outside the table that it was typed in. */
type Match = Timed & {place: ViewState};

const both = (stats: Percentiles | null): string =>
  stats ? `p50 ${percentile(stats, 'p50')}, p95 ${percentile(stats, 'p95')}` : DASH;

function tilesOf(view: PartView, graph: Graph): Tile[] {
  const {whole} = passesOfGraph(view, graph);
  const why = view.why(graph.failure ?? graph.nodes.find(node => node.reason)?.reason);
  const culled = graph.nodes.filter(node => node.culled).length;
  const samples = (graph.span?.count ?? 0) + (graph.undisturbed_span?.count ?? 0);
  const soFar = view.timeline.window ? ', since the start' : '';
  return [
    timeTile('GPU time', graph.span ?? graph.undisturbed_span, whole?.gpu_mean, why),
    timeTile('CPU encoding', graph.cpu, whole?.cpu_mean, 'not measured'),
    ['Encodings', count(graph.encodings), counted(graph.compiles, 'compile') + soFar],
    [
      'GPU samples',
      count(whole?.gpu_mean?.count ?? samples),
      counted(graph.failures, 'failure') + (graph.failures ? `: ${view.why(graph.failure)}` : '')
    ],
    [
      'Nodes',
      count(graph.nodes.length - culled),
      culled ? `and ${count(culled)} culled` : counted(graph.resources.length, 'resource')
    ],
    [
      'Scratch memory',
      bytes(graph.physical_bytes),
      `${bytes(graph.used_bytes)} logical, ${percent(graph.reuse)} reuse`
    ]
  ];
}

const counterColumns = (['latest', 'p50', 'p95'] as const).map(
  (figure): Column<Row & Counter> => ({
    title: figure === 'latest' ? 'Latest' : figure,
    value: row => row[figure],
    cell: row => count(row[figure])
  })
);

function renderCounters(table: Table<Row & Counter>, title: string, rows: Counter[]): unknown {
  if (!rows.length) return nothing;
  return table.render({title, noun: 'counters', rows, columns: counterColumns, short: rows.length < 20});
}

/** The nodes that never ran, and so are no passes, of each graph but this one. */
const idleNodes = (view: PartView, shown?: Graph): Match[] =>
  view.graphs
    .filter(graph => graph !== shown)
    .flatMap(graph =>
      nodeRows(view, graph)
        .filter(row => !row.pass)
        .map(row => ({...row, group: graph.id, place: {graph: graph.id, node: row.name}}))
    );

function renderDetails(view: PartView, graph: Graph, row: NodeRow | undefined, clear: () => void): TemplateResult {
  const {whole} = passesOfGraph(view, graph);
  const link = (pass: Pass | undefined): unknown =>
    html`<span class="end">${pass ? passLink(pass, 'Its time over the run') : nothing}</span>`;
  // A graph's own percentiles have no ranges, which a coarse clock needs.
  const sharp = !whole?.gpu_mean;
  if (!row)
    return card('Whole graph', [
      facts([
        ['Sum of nodes', sharp && graph.sum && both(graph.sum)],
        ['First to last', sharp && graph.span && both(graph.span)],
        ['Nodes untimed', sharp && graph.undisturbed_span && both(graph.undisturbed_span)],
        ...workloadOf(graph.workload)
      ]),
      note('Select a node for its resources and dependencies.')
    ], link(whole));
  const {node} = row;
  return card(
    label(node.id),
    facts([
      ['Kind', node.kind + (node.group === null ? '' : `, in ${label(node.group)}`)],
      ['GPU', both(row.gpu) + (row.gpu ? `; ${counted(row.gpu.count, 'sample')}` : '')],
      ['CPU', both(row.cpu)],
      ['Note', row.remark],
      [
        'Condition',
        node.condition_id !== null &&
          `${label(node.condition_id)}, on the ${node.condition.toUpperCase()}`
      ],
      ['Resources', resourcesOf(graph, node)],
      ['Follows', predecessorsOf(graph, node)],
      ...workloadOf(node.workload)
    ]),
    [link(row.pass), html`<button class="control" title="Esc" @click=${clear}>Clear</button>`]
  );
}

export class GraphElement extends Panel {
  static override styles = stylesWith(common, style);
  /** Until the reader chooses a graph, the costliest shows. */
  #automatic: string | undefined;
  #revealed: string | undefined;
  #pointed: string | undefined;
  #nodes = new Table<NodeRow>(this);
  #passes = new Table<PassRow>(this);
  #cpuScopes = new Table<PassRow>(this, 20);
  #builds = new Table<PassRow>(this, 5);
  #elsewhere = new Table<Match>(this);
  #graphCounters = new Table<Row & Counter>(this);
  #frameCounters = new Table<Row & Counter>(this);
  #dependencies = new Dependencies();

  constructor() {
    super();
    this.addEventListener('keydown', event => {
      const typing = event.composedPath()[0] instanceof HTMLInputElement;
      if (event.key === 'Escape' && !typing && this.state.pass === undefined) this.change({node: undefined});
    });
  }

  #graphOf({graphs}: PartView): Graph | undefined {
    if (this.state.graph === null) return undefined;
    const graph =
      graphs.find(({id}) => id === this.state.graph) ??
      graphs.find(({id}) => id === this.#automatic) ??
      best(
        graphs,
        each => each.encodings * ((each.span ?? each.undisturbed_span)?.p50_ns ?? each.nodes.length)
      );
    // Live data must not swap graphs under the reader.
    if (graph?.span || graph?.undisturbed_span) this.#automatic = graph.id;
    return graph;
  }

  #renderPicker({graphs}: PartView, graph: Graph | undefined): TemplateResult | typeof nothing {
    const choose = (event: Event): void =>
      this.change({graph: graphs[(event.target as HTMLSelectElement).selectedIndex]?.id ?? null});
    if (!graphs.length) return nothing;
    return html`<label class="toolbar"
      ><span class="aside">Graph</span> ${keyed(
        JSON.stringify(graphs.map(({id}) => id)),
        html`<select @change=${choose}>
          ${graphs.map(each => html`<option .selected=${each === graph}>${label(each.id)}</option>`)}
          <option .selected=${!graph}>All passes and groups</option>
        </select>`
      )}</label
    >`;
  }

  /** The button goes with the selection, and a row that took the focus would select again. */
  #clear = (): void => {
    this.renderRoot.querySelector<HTMLElement>('.selection')?.focus({preventScroll: true});
    this.change({node: undefined});
  };

  #renderElsewhere(query: string, candidates: () => Match[]): TemplateResult | typeof nothing {
    const rows = query ? candidates().filter(row => matches(row, query, [])) : [];
    if (!rows.length) return nothing;
    return this.#elsewhere.render({
      title: 'Found elsewhere',
      noun: 'matches',
      rows,
      columns: timeColumns(rows),
      short: true,
      open: row => this.change(row.place)
    });
  }

  #renderGraph(view: PartView, graph: Graph): TemplateResult {
    const rows = nodeRows(view, graph);
    const selected = rows.find(row => row.name === this.state.node);
    const select = (row: NodeRow): void => this.change({graph: graph.id, node: row.name});
    const open = (row: NodeRow): void => (row.pass ? this.change({pass: row.pass.key}) : select(row));
    const others = (): Match[] => {
      const own = new Set(rows.map(row => row.pass));
      const passes = view.scopes.filter(pass => !own.has(pass) && !isBuild(pass));
      return [...passes.map(pass => ({...rowOf(view, pass), place: {pass: pass.key}})), ...idleNodes(view, graph)];
    };
    const point = this.act((id: string) => (this.#pointed = id));
    const diagram = this.#dependencies.render(rows, selected, select, open);
    const centre = selected?.index ?? this.#dependencies.centre ?? 0;
    const opens = (row: NodeRow): boolean => row.pass !== undefined;
    const frameCounters = view.counters.filter(({name}) => !name.startsWith(`${graph.id}/`));
    return html`${tiles(tilesOf(view, graph))}
      <div class="columns">
        <div class="stack">
          ${this.#nodes.render({title: 'Nodes', noun: 'nodes', rows, columns: nodeColumns(rows), selected, select, open, opens})}
          ${this.#renderElsewhere(this.#nodes.query, others)}
          ${renderMemory(graph, {selectedNode: selected?.index, centre, pointed: this.#pointed, point})}
          <div class="stack counters">
            ${renderCounters(this.#graphCounters, 'Counters', graph.counters)}
            ${renderCounters(this.#frameCounters, 'The frame’s counters', frameCounters)}
          </div>
        </div>
        <div class="stack">
          <div class="structure">${diagram}</div>
          <div class="selection" tabindex="-1">${renderDetails(view, graph, selected, this.#clear)}</div>
        </div>
      </div>`;
  }

  /** The GPU's work, the CPU's and the builds each have a table. One search box serves them all. */
  #renderPasses(view: PartView): TemplateResult {
    const {query} = this.#passes;
    const open = (row: PassRow): void => this.change({pass: row.key});
    const rows = treeRows(view, view.scopes.filter(pass => pass.kind !== 'cpu'));
    const onCpu = (table: Table<PassRow>, title: string, builds: boolean): unknown => {
      const found = view.scopes.filter(
        pass => pass.kind === 'cpu' && isBuild(pass) === builds && matches(pass, query, [])
      );
      const columns = cpuColumns(view).filter(column => !builds || column.value);
      return found.length
        ? table.render({title, noun: 'scopes', rows: treeRows(view, found), columns, short: true, open})
        : nothing;
    };
    return html`${this.piece(() => this.#passes.render({title: 'Passes and groups', noun: 'passes', rows, columns: gpuColumns(view), open}))}
    ${this.#renderElsewhere(query, () => idleNodes(view))}
    ${this.piece(() => onCpu(this.#cpuScopes, 'CPU scopes', false))}
    ${this.piece(() => onCpu(this.#builds, 'Pipeline and shader builds', true))}
    ${renderCounters(this.#frameCounters, 'Counters', view.counters)}`;
  }

  protected renderPart(view: PartView): TemplateResult {
    const graph = this.#graphOf(view);
    return html`${this.#renderPicker(view, graph)}${graph ? this.#renderGraph(view, graph) : this.#renderPasses(view)}`;
  }

  /** Brings the selected node into the diagram's view, without scrolling the page. */
  protected override updated(): void {
    const diagram = this.renderRoot.querySelector('.diagram');
    const node = diagram?.querySelector<HTMLElement>('[tabindex="0"]');
    if (!diagram || !node || (node.title === this.#revealed && !this.#dependencies.moved)) return;
    this.#revealed = node.title;
    const [box, within] = [node.getBoundingClientRect(), diagram.getBoundingClientRect()];
    if (box.left < within.left || box.right > within.right)
      diagram.scrollLeft += box.left - within.left - (within.width - box.width) / 2;
    if (box.top < within.top || box.bottom > within.bottom)
      diagram.scrollTop += box.top - within.top - (within.height - box.height) / 2;
  }
}
