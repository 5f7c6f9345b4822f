// A graph's transient memory, and the lifetimes that let transients share it.
import {html, nothing, type TemplateResult} from 'lit';
import type {Graph, GraphNode, Resource} from './data.js';
import {clamp} from './element.js';
import {bytes, count, counted, label, percent} from './format.js';
import {card, meter, note, rove} from './widgets.js';

const MOST_ALLOCATIONS = 40;
const MOST_STEPS = 80;
const NAMED_STEPS = 16;

const obstacles = new Map([
  ['lifetimes-overlap', 'its lifetime overlaps that of'],
  ['textures-differ', 'its format or size differs from'],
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
      <span>${name}</span>${meter(size / (graph.used_bytes || 1), colour)}<b>${bytes(size)}</b
      ><span class="aside">${detail}</span>
    </li>`;
  return html`<ul class="totals">
    ${total('Logical', graph.used_bytes, counted(graph.used_count, 'transient'), 'group')}
    ${total('Physical', graph.physical_bytes, counted(graph.physical_count, 'allocation'), 'compute')}
    ${total('Lower bound', graph.lower_bound_bytes, 'for this order', 'render')}
  </ul>`;
}

export interface MemoryState {
  selectedNode: number | undefined;
  /** A long schedule is drawn around this node. */
  centre: number;
  /** The id of the transient that was last pointed at. */
  pointed: string | undefined;
  point(id: string): void;
}

export function renderMemory(
  graph: Graph,
  {selectedNode, centre, pointed, point}: MemoryState
): TemplateResult {
  const imported = graph.imported_bytes ? `${bytes(graph.imported_bytes)} imported` : '';
  const unused = graph.unused_count
    ? note(
        `Never allocated: ${bytes(graph.unused_bytes)} in ${counted(graph.unused_count, 'transient')} that no scheduled node uses.`
      )
    : nothing;
  if (!graph.used_count)
    return card(
      'Memory',
      html`${note(`The graph uses no transients${imported && `, and has ${imported}`}.`)}${unused}`
    );
  const scheduled = graph.nodes.filter(node => !node.culled);
  const width = scheduled.length > MOST_STEPS ? NAMED_STEPS : scheduled.length;
  const start = clamp(centre - (width >> 1), 0, scheduled.length - width);
  const end = start + width;
  const all = graph.allocations.map(allocation => ({...allocation, tenants: [] as Resource[]}));
  for (const resource of graph.resources)
    if ((resource.first_use ?? 0) < end && (resource.last_use ?? 0) >= start)
      all[resource.allocation ?? -1]?.tenants.push(resource);
  const used = all.filter(row => row.tenants.length).sort((a, b) => b.bytes - a.bytes);
  const shown = used.slice(0, MOST_ALLOCATIONS);
  const drawn = shown.flatMap(row =>
    row.tenants.sort((a, b) => (a.first_use ?? 0) - (b.first_use ?? 0))
  );
  const current = drawn.find(resource => resource.id === pointed);
  const across = (first: number, last: number): string => {
    const [from, to] = [Math.max(first, start), Math.min(last + 1, end)];
    return `left: ${(100 * (from - start)) / width}%; width: ${(100 * (to - from)) / width}%`;
  };
  const limits = [
    width < scheduled.length &&
      `Steps ${count(start + 1)} to ${count(end)} of ${count(scheduled.length)}. Select a node to move there.`,
    used.length > shown.length &&
      `Not drawn: ${counted(used.length - shown.length, 'smaller allocation')}.`
  ].filter(Boolean);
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
  const step = (node: GraphNode, index: number): TemplateResult =>
    html`<span class="label" title=${label(node.id)} .style=${across(start + index, start + index)}
      >${label(node.id)}</span
    >`;
  const steps = width <= NAMED_STEPS ? scheduled.slice(start, end).map(step) : nothing;
  const now =
    selectedNode !== undefined && selectedNode >= start && selectedNode < end
      ? html`<i .style=${across(selectedNode, selectedNode)}></i>`
      : nothing;
  return card(
    'Memory',
    html`${renderTotals(graph)}
      <div class="lifetimes" role="group" aria-label="Lifetimes of transients" @keydown=${rove}>
        <span class="aside">Allocation</span>
        <div class="steps aside">${steps}<b>schedule order →</b></div>
        ${shown.map(
          row =>
            html`<span class="aside">${row.kind} <b>${bytes(row.bytes)}</b></span>
              <div class="lane ${row.kind}">${now}${row.tenants.map(lifetime)}</div>`
        )}
      </div>
      ${note(current ? describe(graph, current) : 'Transients on one row share its storage.')}
      ${limits.length ? note(limits.join(' ')) : nothing}${unused}`,
    html`<span class="aside end">${percent(graph.reuse)} reuse${imported && `; ${imported}`}</span>`
  );
}
