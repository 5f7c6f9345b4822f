// A table that sorts, searches and grows on demand. It keeps those choices as its rows change.
import {html, nothing, type ReactiveControllerHost, type TemplateResult} from 'lit';
import {count, label} from './format.js';
import {kindMark} from './kinds.js';
import {empty, rove} from './widgets.js';

export interface Row {
  name: string;
  kind: string;
  /** How far it is indented, while the rows are in their own order. */
  depth?: number;
  /** Shown under the name: why a time is missing, or what else qualifies the row. */
  remark: string;
}

export interface Column<Item> {
  title: string;
  cell(item: Item): unknown;
  /** Rows without one come last, whichever way the column is sorted. */
  value(item: Item): number | string | null | undefined;
  words?: boolean;
  /** The narrower the table, the lower the priorities that it drops. */
  priority?: 'low' | 'medium';
}

export interface Listing<Item> {
  title: string;
  noun: string;
  rows: Item[];
  columns: Column<Item>[];
  selected?: Item | undefined;
  select?(item: Item): void;
  hover?(item: Item | undefined): void;
}

const PAGE = 100;
const collator = new Intl.Collator('en', {numeric: true});

function sorted<Item>(rows: Item[], column: Column<Item>, direction: number): Item[] {
  const keyed = rows.map(row => ({row, key: column.value(row)}));
  keyed.sort(({key: a}, {key: b}) => {
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    return direction * (typeof a === 'string' ? collator.compare(a, String(b)) : a - Number(b));
  });
  return keyed.map(({row}) => row);
}

export class Table<Item extends Row> {
  #host: ReactiveControllerHost;
  #query = '';
  #order: {title: string; direction: number} | undefined;
  #limit = PAGE;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  /** Times begin with the greatest. A third press brings back the rows' own order. */
  #sortBy({title, words}: Column<Item>): void {
    const first = words ? 1 : -1;
    if (this.#order?.title !== title) this.#order = {title, direction: first};
    else this.#order = this.#order.direction === first ? {title, direction: -first} : undefined;
    this.#host.requestUpdate();
  }

  #heading(column: Column<Item>): TemplateResult {
    const direction = this.#order?.title === column.title ? this.#order.direction : 0;
    return html`<th
      scope="col"
      class="${column.words ? 'words' : ''} ${column.priority ?? ''}"
      aria-sort=${direction ? (direction > 0 ? 'ascending' : 'descending') : nothing}
    >
      <button @click=${() => this.#sortBy(column)}>${column.title}</button>
    </th>`;
  }

  #row(row: Item, listing: Listing<Item>, tabStop: boolean, indented: boolean): TemplateResult {
    const name = html`${kindMark(row.kind)}<span class="label" title=${label(row.name)}
        >${label(row.name)}</span
      >`;
    const select = (): void => listing.select?.(row);
    return html`<tr
      class=${row === listing.selected ? 'selected' : ''}
      @click=${select}
      @pointerenter=${() => listing.hover?.(row)}
    >
      <th scope="row" .style=${`--depth: ${indented ? Math.min(row.depth ?? 0, 8) : 0}`}>
        ${
          listing.select
            ? html`<button
                class="name"
                data-rove
                tabindex=${tabStop ? 0 : -1}
                aria-current=${row === listing.selected}
                @focus=${select}
              >
                ${name}
              </button>`
            : html`<span class="name">${name}</span>`
        }
        ${row.remark ? html`<small>${row.remark}</small>` : nothing}
      </th>
      ${listing.columns.map(
        column =>
          html`<td class="${column.words ? 'words' : ''} ${column.priority ?? ''}">
            ${column.cell(row)}
          </td>`
      )}
    </tr>`;
  }

  render(listing: Listing<Item>): TemplateResult {
    const {title, noun, columns} = listing;
    const headings = [
      {title: 'Name', words: true, cell: () => '', value: (row: Item) => row.name},
      ...columns
    ];
    const query = this.#query.trim().toLowerCase();
    const matches = (row: Item): boolean =>
      [row.name, row.kind, ...columns.map(column => (column.words ? column.value(row) : ''))].some(
        text => String(text).toLowerCase().includes(query)
      );
    const found = query ? listing.rows.filter(matches) : listing.rows;
    const column = headings.find(heading => heading.title === this.#order?.title);
    const shown = (column ? sorted(found, column, this.#order?.direction ?? 1) : found).slice(
      0,
      this.#limit
    );
    const tabStop = shown.find(row => row === listing.selected) ?? shown[0];
    const search = (event: Event): void => {
      this.#query = (event.target as HTMLInputElement).value;
      this.#limit = PAGE;
      this.#host.requestUpdate();
    };
    const more = (): void => {
      this.#limit += 10 * PAGE;
      this.#host.requestUpdate();
    };
    return html`<section class="card listing">
      <header>
        <h2>${title}</h2>
        <span class="aside"
          >${query ? `${count(found.length)} of ` : ''}${count(listing.rows.length)}</span
        >
        <input
          type="search"
          placeholder="Search"
          aria-label="Search ${noun}"
          .value=${this.#query}
          @input=${search}
        />
      </header>
      <div
        class="scroller"
        tabindex=${listing.select ? nothing : 0}
        role="group"
        aria-label=${title}
      >
        <table @keydown=${rove} @pointerleave=${() => listing.hover?.(undefined)}>
          <thead>
            <tr>
              ${headings.map(heading => this.#heading(heading))}
            </tr>
          </thead>
          <tbody>
            ${shown.map(row => this.#row(row, listing, row === tabStop, !column && !query))}
          </tbody>
        </table>
        ${found.length ? nothing : empty(query ? `No ${noun} match.` : `There are no ${noun}.`)}
      </div>
      ${
        found.length > shown.length
          ? html`<button class="control more" @click=${more}>
              Show more of the other ${count(found.length - shown.length)}
            </button>`
          : nothing
      }
    </section>`;
  }
}
