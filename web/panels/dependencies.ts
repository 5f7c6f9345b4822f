// A graph's nodes and edges, drawn, and coloured by cost.
import {html, nothing, svg, type TemplateResult} from 'lit';
import {repeat} from 'lit/directives/repeat.js';
import {best} from './element.js';
import {DASH, count, counted, duration, label, percentile} from './format.js';
import {kindMark} from './kinds.js';
import {BOX, chooseExcerpt, draw, type Drawing} from './layout.js';
import {nameCutter} from './names.js';
import {greatest, typical, type NodeRow} from './timings.js';
import {card, meter, note, rove} from './widgets.js';

export class Dependencies {
  #shape = '';
  #drawing: Drawing | undefined;
  /** The node that a large graph is drawn around. */
  centre: number | undefined;

  /** Whether the last rendering was of another graph, or another part of this one. */
  moved = false;

  render(
    rows: NodeRow[],
    selected: NodeRow | undefined,
    select: (row: NodeRow) => void,
    open: (row: NodeRow) => void
  ): TemplateResult {
    const clock = greatest(rows, 'gpu') ? 'gpu' : 'cpu';
    const most = greatest(rows, clock) || 1;
    // The part in view stays put until the selection leaves it.
    if (selected && !this.#drawing?.places.has(selected.index)) this.centre = selected.index;
    const centre = rows[this.centre ?? -1] ?? best(rows, row => typical(row, clock) ?? 0);
    if (!centre) return card('Dependencies', note('The graph has no nodes.'));
    this.centre = centre.index;
    const excerpt = chooseExcerpt(
      rows.map(row => row.node),
      centre.index
    );
    const shape = JSON.stringify(excerpt);
    this.moved = shape !== this.#shape;
    if (this.moved || !this.#drawing) [this.#shape, this.#drawing] = [shape, draw(excerpt)];
    const {width, height, places, paths} = this.#drawing;
    const current = selected && places.has(selected.index) ? selected : centre;

    const cut = nameCutter(excerpt.nodes.flatMap(index => rows[index]?.name ?? []));
    // A click selects a node. Enter, which counts no clicks, or a double click opens its pass.
    const box = (row: NodeRow): TemplateResult => {
      const {x = 0, y = 0} = places.get(row.index) ?? {};
      const cost = (typical(row, clock) ?? 0) / most;
      const average = row[`${clock}_mean`]?.ns;
      const time = average ? `~${duration(average)}` : percentile(row[clock], 'p50');
      return html`<button
        class="node ${row.node.culled ? 'culled' : ''}"
        data-rove
        title=${label(row.name)}
        tabindex=${row === current ? 0 : -1}
        aria-current=${row === selected}
        @focus=${() => select(row)}
        @click=${(event: MouseEvent) => (event.detail === 1 ? select(row) : open(row))}
        .style=${`left: ${x - BOX.width / 2}px; top: ${y - BOX.height / 2}px; width: ${BOX.width}px; height: ${BOX.height}px; --cost: ${cost}`}
      >
        <span class="name">${kindMark(row.kind)}${cut(row.name)}</span>
        <span class="cost">${row.node.culled ? `${DASH} culled` : time}${meter(cost)}</span>
      </button>`;
    };
    const remarks = [
      excerpt.nodes.length < rows.length &&
        `${count(excerpt.nodes.length)} of ${count(rows.length)} nodes, around ${label(centre.name)}. Select another in the table to see its neighbours.`,
      excerpt.implied > 0 &&
        `Not drawn: ${counted(excerpt.implied, 'edge')} that longer paths imply.`
    ].filter(Boolean);
    return card(
      'Dependencies',
      html`<div class="scroller diagram" role="group" aria-label="Dependencies" @keydown=${rove}>
          <div .style=${`--width: ${width}px; height: ${height}px`}>
            <svg width=${width} height=${height} aria-hidden="true">
              <marker
                id="arrow"
                viewBox="0 0 8 8"
                refX="8"
                refY="4"
                markerWidth="7"
                markerHeight="7"
                markerUnits="userSpaceOnUse"
                orient="auto"
              >
                <path d="M0 0L8 4L0 8z" />
              </marker>
              ${paths.map(
                ({edge, path}) =>
                  svg`<path class="edge ${selected && edge.includes(selected.index) ? 'touching' : ''}" d=${path} marker-end="url(#arrow)" />`
              )}
            </svg>
            ${repeat(
              excerpt.nodes.flatMap(index => rows[index] ?? []),
              row => row.index,
              box
            )}
          </div>
        </div>
        ${remarks.length ? note(remarks.join(' ')) : nothing}`,
      html`<span class="aside end"
        >${clock.toUpperCase()} p50: 0
        <span class="ramp"></span> ${greatest(rows, clock) ? duration(most) : DASH}</span
      >`
    );
  }
}
