// A table that sorts, searches and grows on demand. It keeps those choices as its rows change.
import {html, nothing, type ReactiveControllerHost, type TemplateResult} from 'lit';
import {count, label} from './format.js';
import {kindMark} from './kinds.js';
import {nameCutter, type NameCutter} from './names.js';
import type {Panel} from './panel.js';
import {empty, rove} from './widgets.js';

export interface Row {
  name: string;
  /** Without one, the row has no mark. */
  kind?: string;
  /** What it lies within. It is searched, and shown wherever no indent shows it. */
  group?: string;
  /** Another name for it, such as its shader's. It is searched, and shown after the name. */
  tag?: string | null;
  /** How far it is indented, while the rows are in their own order. */
  depth?: number;
  /** Shown under the name: why a time is missing, or what else qualifies the row. */
  remark?: unknown;
}

export interface Column<Item> {
  title: string;
  cell(item: Item): unknown;
  /** What it sorts by. Rows without one come last, whichever way the column is sorted. */
  value?(item: Item): number | string | null | undefined;
  words?: boolean;
  /** The narrower the table, the lower the priorities that it drops. */
  priority?: 'low' | 'medium';
}

export interface Listing<Item> {
  title: string;
  noun: string;
  rows: Item[];
  columns: Column<Item>[];
  /** Stands in the header, before the search box. */
  aside?: unknown;
  /** Stands below the rows. */
  footer?: unknown;
  /** It needs no search box: its rows are few, or another table's box finds them. */
  short?: boolean;
  selected?: Item | undefined;
  /** A click or the keyboard's focus chose this row. */
  select?(item: Item): void;
  /** Enter or a click opens the row. If a click selects, the row gets an arrow for this. */
  open?(item: Item): void;
  /** Whether this row has anything to open. Otherwise each has. */
  opens?(item: Item): boolean;
  /** The pointer moved on this row, or left it. A row that appears under it does not count. */
  hover?(item: Item | undefined): void;
}

interface Layout<Item> {
  tabStop: Item | undefined;
  indented: boolean;
  cut: NameCutter;
}

type Host = Pick<ReactiveControllerHost, 'requestUpdate'> & Partial<Pick<Panel, 'piece'>>;

const PAGE = 100;
/** So many take a millisecond or two to lay out. */
const ROWS_IN_A_PIECE = 4;
const collator = new Intl.Collator('en', {numeric: true});

function sorted<Item>(rows: Item[], column: Column<Item>, direction: number): Item[] {
  const keyed = rows.map(row => ({row, key: column.value?.(row)}));
  keyed.sort(({key: a}, {key: b}) => {
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    return direction * (typeof a === 'string' ? collator.compare(a, String(b)) : a - Number(b));
  });
  return keyed.map(({row}) => row);
}

/** Whether each word of the query is in the row's name, its group or a column of words. */
export function matches<Item extends Row>(row: Item, query: string, columns: Column<Item>[]): boolean {
  const words = columns.map(column => (column.words ? column.value?.(row) : ''));
  const text = [row.name, row.kind, row.tag, row.group, ...words].join('\n').toLowerCase();
  return query.split(/\s+/).every(word => text.includes(word));
}

export class Table<Item extends Row> {
  #host: Host;
  #query = '';
  #order: {title: string; direction: number} | undefined;
  #first: number;
  #limit: number;

  /** It shows this many rows at `first`. */
  constructor(host: Host, first = PAGE) {
    this.#host = host;
    this.#limit = this.#first = first;
  }

  /** What is being searched for, in lower case. */
  get query(): string {
    return this.#query.trim().toLowerCase();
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
      ${column.value ? html`<button @click=${() => this.#sortBy(column)}>${column.title}</button>` : column.title}
    </th>`;
  }

  #row(row: Item, listing: Listing<Item>, {tabStop, indented, cut}: Layout<Item>): TemplateResult {
    const {select, hover} = listing;
    const open = listing.opens?.(row) === false ? undefined : listing.open;
    const depth = indented ? Math.min(row.depth ?? 0, 8) : 0;
    const name = html`${row.kind === undefined ? nothing : kindMark(row.kind)}${cut(row.name)}`;
    const openByArrow = (event: Event): void => {
      event.stopPropagation();
      open?.(row);
    };
    const openByEnter = (event: KeyboardEvent): void => {
      if (event.key !== 'Enter' || !open) return;
      event.preventDefault();
      open(row);
    };
    return html`<tr
      class="${row === listing.selected ? 'selected' : ''} ${(select ?? open) ? 'active' : ''}"
      @click=${() => (select ?? open)?.(row)}
      @pointermove=${() => hover?.(row)}
      @pointerleave=${() => hover?.(undefined)}
    >
      <th scope="row" .style=${`--depth: ${depth}`}>
        <div class="name">
          <div class="naming">
            ${
              (select ?? listing.open)
                ? html`<button
                    class="name ${open && !select ? 'opens' : ''}"
                    data-rove
                    tabindex=${row === tabStop ? 0 : -1}
                    aria-current=${row === listing.selected}
                    @focus=${() => select?.(row)}
                    @keydown=${openByEnter}
                  >
                    ${name}
                  </button>`
                : html`<span class="name">${name}</span>`
            }
            ${row.tag ? html`<small><span class="label">[${label(row.tag)}]</span></small>` : nothing}
            ${row.group && !depth ? html`<small>in ${cut(row.group)}</small>` : nothing}
          </div>
          ${
            select && open
              ? html`<button
                  class="arrow"
                  tabindex="-1"
                  aria-label="Open this pass"
                  title="Open this pass (Enter)"
                  @click=${openByArrow}
                ></button>`
              : nothing
          }
        </div>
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

  #rows(rows: Item[], listing: Listing<Item>, layout: Layout<Item>): unknown[] {
    return Array.from({length: Math.ceil(rows.length / ROWS_IN_A_PIECE)}, (_, index) => {
      const some = rows.slice(index * ROWS_IN_A_PIECE, (index + 1) * ROWS_IN_A_PIECE);
      const draw = (): unknown => some.map(row => this.#row(row, listing, layout));
      return this.#host.piece?.(draw) ?? draw();
    });
  }

  render(listing: Listing<Item>): TemplateResult {
    const {title, noun, columns} = listing;
    const headings = [
      {title: 'Name', words: true, cell: () => '', value: (row: Item) => row.name},
      ...columns
    ];
    const {query} = this;
    const found = query ? listing.rows.filter(row => matches(row, query, columns)) : listing.rows;
    const column = headings.find(heading => heading.title === this.#order?.title);
    const shown = (column ? sorted(found, column, this.#order?.direction ?? 1) : found).slice(
      0,
      this.#limit
    );
    const hidden = found.length - shown.length;
    const layout: Layout<Item> = {
      tabStop: shown.find(row => row === listing.selected) ?? shown[0],
      indented: !column && !query,
      cut: nameCutter(shown.flatMap(({name, group}) => (group ? [name, group] : name)))
    };
    const search = (event: Event): void => {
      this.#query = (event.target as HTMLInputElement).value;
      this.#limit = this.#first;
      this.#host.requestUpdate();
    };
    const step = this.#limit < PAGE ? PAGE : 10 * PAGE;
    const offer = hidden > step ? `${count(step)} more (${count(hidden)} left)` : `${count(hidden)} more`;
    const more = (): void => {
      this.#limit += step;
      this.#host.requestUpdate();
    };
    return html`<section class="card listing">
      <header>
        <h2>${title}</h2>
        <span class="aside"
          >${query ? `${count(found.length)} of ` : ''}${count(listing.rows.length)}</span
        >
        ${listing.aside ?? nothing}
        ${
          listing.short && !query
            ? nothing
            : html`<input
                type="search"
                placeholder="Search"
                aria-label="Search ${noun}"
                .value=${this.#query}
                @input=${search}
              />`
        }
      </header>
      <div
        class="scroller"
        tabindex=${(listing.select ?? listing.open) ? nothing : 0}
        role="group"
        aria-label=${title}
      >
        <table @keydown=${rove}>
          <thead>
            <tr>
              ${headings.map(heading => this.#heading(heading))}
            </tr>
          </thead>
          <tbody>
            ${this.#rows(shown, listing, layout)}
          </tbody>
        </table>
        ${found.length ? nothing : empty(query ? `No ${noun} match.` : `There are no ${noun}.`)}
      </div>
      ${
        hidden || listing.footer
          ? html`<footer>
              ${hidden ? html`<button class="link" @click=${more}>Show ${offer}</button>` : nothing}
              ${listing.footer || nothing}
            </footer>`
          : nothing
      }
    </section>`;
  }
}
