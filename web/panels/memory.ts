// A graph's transient memory, and the lifetimes that let transients share it.
import {html, nothing, type TemplateResult} from 'lit';
import type {Graph, Resource} from './data.js';
import {bytes, count, counted, label, percent} from './format.js';
import {card, meter, note, rove} from './widgets.js';

const MOST_ALLOCATIONS = 40;
const MOST_LIFETIMES = 100; // In one allocation.
const NAMED_STEPS = 24;

const obstacles = new Map([
  ['lifetimes-overlap', 'its lifetime overlaps that of'],
  ['textures-differ', 'its format or shape differs from'],
  ['usages-differ', 'its usage cannot be merged with that of']
]);

function describe(graph: Graph, resource: Resource): string {
  const node = (index: number | null): string => label(graph.nodes[index ?? -1]?.id ?? '');
  const [obstacle, blocker] = [
    obstacles.get(resource.obstacle),
    graph.resources[resource.blocker ?? -1]
  ];
  const why =
    obstacle && blocker ? ` It needed new storage: ${obstacle} ${label(blocker.id)}.` : '';
  return `${label(resource.id)}: a ${resource.kind} of ${bytes(resource.bytes)}, in use from ${node(resource.first_use)} to ${node(resource.last_use)}.${why}`;
}

function renderTotals(graph: Graph): TemplateResult {
  const total = (name: string, size: number, detail: string, colour: string): TemplateResult =>
    html`<li>
      <span>${name}</span>${meter(size / (graph.logical_bytes || 1), colour)}<b>${bytes(size)}</b
      ><span class="aside">${detail}</span>
    </li>`;
  return html`<ul class="totals">
    ${total('Logical', graph.logical_bytes, counted(graph.logical_count, 'transient'), 'group')}
    ${total('Physical', graph.physical_bytes, counted(graph.physical_count, 'allocation'), 'compute')}
    ${total('Lower bound', graph.lower_bound_bytes, 'for this order', 'render')}
  </ul>`;
}

export interface MemoryState {
  selectedNode: number | undefined;
  /** The id of the transient that was last pointed at. */
  pointed: string | undefined;
  point(id: string): void;
}

export function renderMemory(
  graph: Graph,
  {selectedNode, pointed, point}: MemoryState
): TemplateResult {
  const imported = graph.imported_bytes ? `${bytes(graph.imported_bytes)} imported` : '';
  if (!graph.logical_count)
    return card('Memory', note(`The graph has no transients${imported && `, and ${imported}`}.`));
  const scheduled = graph.nodes.filter(node => !node.culled);
  const all = graph.allocations.map((allocation, index) => ({
    ...allocation,
    index,
    tenants: [] as Resource[]
  }));
  for (const resource of graph.resources) all[resource.allocation ?? -1]?.tenants.push(resource);
  const shown = all.sort((a, b) => b.bytes - a.bytes).slice(0, MOST_ALLOCATIONS);
  for (const row of shown)
    row.tenants = row.tenants
      .sort((a, b) => (a.first_use ?? 0) - (b.first_use ?? 0))
      .slice(0, MOST_LIFETIMES);
  const drawn = shown.flatMap(row => row.tenants);
  const current = drawn.find(resource => resource.id === pointed);
  const hidden =
    graph.resources.filter(resource => resource.allocation !== null).length - drawn.length;
  const across = (first: number, last: number): string =>
    `left: ${(100 * first) / scheduled.length}%; width: ${(100 * (last - first + 1)) / scheduled.length}%`;
  const lifetime = (resource: Resource): TemplateResult =>
    html`<button
      class="label"
      data-rove
      tabindex=${resource === (current ?? drawn[0]) ? 0 : -1}
      aria-label=${describe(graph, resource)}
      aria-current=${resource === current}
      @focus=${() => point(resource.id)}
      @pointerenter=${() => point(resource.id)}
      .style=${across(resource.first_use ?? 0, resource.last_use ?? 0)}
    >
      ${label(resource.id)}
    </button>`;
  const steps =
    scheduled.length <= NAMED_STEPS
      ? scheduled.map(
          (node, index) =>
            html`<span class="label" title=${label(node.id)} .style=${across(index, index)}
              >${label(node.id)}</span
            >`
        )
      : `${count(scheduled.length)} nodes, in schedule order →`;
  const now =
    selectedNode !== undefined && selectedNode < scheduled.length
      ? html`<i .style=${across(selectedNode, selectedNode)}></i>`
      : nothing;
  return card(
    'Memory',
    html`${renderTotals(graph)}
      <div class="lifetimes" role="group" aria-label="Lifetimes of transients" @keydown=${rove}>
        <span class="aside">Allocation</span>
        <div class="steps aside">${steps}</div>
        ${shown.map(
          row =>
            html`<span class="aside">${row.kind} <b>${bytes(row.bytes)}</b></span>
              <div class="lane ${row.kind}">${now}${row.tenants.map(lifetime)}</div>`
        )}
      </div>
      ${note(current ? describe(graph, current) : 'Transients on one row share its storage.')}
      ${hidden ? note(`Not drawn: ${counted(hidden, 'transient')}, later or in smaller allocations.`) : nothing}`,
    html`<span class="aside end">${percent(graph.reuse)} reuse${imported && `; ${imported}`}</span>`
  );
}
