// <gpulap-graph>: a command graph's times, structure and memory; or passes and groups.
import {html, nothing, type TemplateResult} from 'lit';
import {keyed} from 'lit/directives/keyed.js';
import type {Counter, Graph, Mean, Percentiles} from './data.js';
import {Dependencies} from './dependencies.js';
import {best, stylesWith} from './element.js';
import {DASH, bytes, count, counted, duration, label, mean, percent, percentile} from './format.js';
import style from './graph.css';
import {renderMemory} from './memory.js';
import {Panel, type PartView} from './panel.js';
import common from './panel.css';
import {Table} from './table.js';
import {
  coarseScopes,
  nodeColumns,
  nodeRows,
  scopeColumns,
  scopeRows,
  type NodeRow,
  type ScopeRow
} from './timings.js';
import {predecessorsOf, resourcesOf, workloadOf} from './uses.js';
import {card, facts, note, tiles, type Tile} from './widgets.js';
import {renderWork} from './work.js';

const MOST_COUNTERS = 500;

const both = (stats: Percentiles | null): string =>
  stats ? `p50 ${percentile(stats, 'p50')}, p95 ${percentile(stats, 'p95')}` : DASH;

function timeTile(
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

function tilesOf(view: PartView, graph: Graph): Tile[] {
  const coarse = coarseScopes(view, graph).whole;
  const why = view.why(graph.failure ?? graph.nodes.find(node => node.reason)?.reason);
  const culled = graph.nodes.filter(node => node.culled).length;
  const samples = (graph.span?.count ?? 0) + (graph.undisturbed_span?.count ?? 0);
  const soFar = view.timeline.window ? ', since the start' : '';
  return [
    timeTile('GPU time', graph.span ?? graph.undisturbed_span, coarse?.gpu_mean, why),
    timeTile('CPU encoding', graph.cpu, coarse?.cpu_mean, 'not measured'),
    ['Encodings', count(graph.encodings), counted(graph.compiles, 'compile') + soFar],
    [
      'GPU samples',
      count(coarse?.gpu_mean?.count ?? samples),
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

function renderCounters(title: string, counters: Counter[]): TemplateResult | typeof nothing {
  if (!counters.length) return nothing;
  const row = ({name, latest, p50, p95}: Counter): TemplateResult =>
    html`<tr>
      <th scope="row">
        <span class="name"><span class="label" title=${label(name)}>${label(name)}</span></span>
      </th>
      ${[latest, p50, p95].map(value => html`<td>${count(value)}</td>`)}
    </tr>`;
  return card(
    title,
    html`<div class="scroller" tabindex="0" role="group" aria-label=${title}>
      <table>
        <thead>
          <tr>
            ${['Name', 'Latest', 'p50', 'p95'].map(name => html`<th scope="col">${name}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${counters.slice(0, MOST_COUNTERS).map(row)}
        </tbody>
      </table>
    </div>`,
    counters.length > MOST_COUNTERS
      ? html`<span class="aside">the first ${MOST_COUNTERS} of ${count(counters.length)}</span>`
      : nothing
  );
}

function renderDetails(view: PartView, graph: Graph, row: NodeRow | undefined): TemplateResult {
  // A graph's own percentiles have no ranges, which a coarse clock needs.
  const sharp = !coarseScopes(view, graph).whole?.gpu_mean;
  if (!row)
    return card('Whole graph', [
      facts([
        ['Sum of nodes', sharp && graph.sum && both(graph.sum)],
        ['First to last', sharp && graph.span && both(graph.span)],
        ['Nodes untimed', sharp && graph.undisturbed_span && both(graph.undisturbed_span)],
        ...workloadOf(graph.workload)
      ]),
      note('Select a node for its resources and dependencies.')
    ]);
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
    ])
  );
}

export class GraphElement extends Panel {
  static override styles = stylesWith(common, style);
  /** A graph's id, or null for the passes. Until the user chooses, the costliest graph shows. */
  #chosen: string | null | undefined;
  #automatic: string | undefined;
  /** Node ids, by graph id. */
  #selected = new Map<string, string>();
  #selectedScope: string | undefined;
  #revealed: string | undefined;
  #pointed: string | undefined;
  #nodes = new Table<NodeRow>(this);
  #scopes = new Table<ScopeRow>(this);
  #dependencies = new Dependencies();

  #graphOf({graphs}: PartView): Graph | undefined {
    if (this.#chosen === null) return undefined;
    const graph =
      graphs.find(({id}) => id === this.#chosen) ??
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
    const choose = this.act((event: Event) => {
      this.#chosen = graphs[(event.target as HTMLSelectElement).selectedIndex]?.id ?? null;
    });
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

  #renderGraph(view: PartView, graph: Graph): TemplateResult {
    const rows = nodeRows(view, graph);
    const selected = rows.find(row => row.name === this.#selected.get(graph.id));
    const select = this.act((row: NodeRow) => this.#selected.set(graph.id, row.name));
    const point = this.act((id: string) => (this.#pointed = id));
    const diagram = this.#dependencies.render(rows, selected, select);
    const centre = selected?.index ?? this.#dependencies.centre ?? 0;
    return html`${tiles(tilesOf(view, graph))}
      <div class="columns">
        <div class="stack">
          ${this.#nodes.render({title: 'Nodes', noun: 'nodes', rows, columns: nodeColumns(rows), selected, select})}
          ${renderMemory(graph, {selectedNode: selected?.index, centre, pointed: this.#pointed, point})}
          ${renderCounters('Counters', graph.counters)}
          ${renderCounters(
            'The frame’s counters',
            view.counters.filter(({name}) => !name.startsWith(`${graph.id}/`))
          )}
        </div>
        <div class="stack">
          <div class="structure">${diagram}</div>
          <div class="selection">${renderDetails(view, graph, selected)}</div>
        </div>
      </div>`;
  }

  #renderScopes(view: PartView): TemplateResult {
    const rows = scopeRows(view);
    const listing = {title: 'Passes and groups', noun: 'passes', rows, columns: scopeColumns(rows)};
    const counters = renderCounters('Counters', view.counters);
    const working = rows.filter(row => row.work);
    const selected =
      rows.find(row => row.path === this.#selectedScope) ?? best(working, row => row.share ?? 0);
    if (!selected || !working.length) return html`${this.#scopes.render(listing)}${counters}`;
    // Live data must not swap rows under the reader.
    this.#selectedScope = selected.path;
    const select = this.act((row: ScopeRow) => (this.#selectedScope = row.path));
    return html`<div class="columns scopes">
      <div class="stack">${this.#scopes.render({...listing, selected, select})}${counters}</div>
      <div class="stack"><div class="selection">${renderWork(view, selected)}</div></div>
    </div>`;
  }

  protected renderPart(view: PartView): TemplateResult {
    const graph = this.#graphOf(view);
    return html`${this.#renderPicker(view, graph)}${graph ? this.#renderGraph(view, graph) : this.#renderScopes(view)}`;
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
