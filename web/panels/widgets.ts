// The small pieces that panels are made of.
import {html, nothing, type TemplateResult} from 'lit';
import {DASH} from './format.js';

/** A title, what stands beside it, and a body. */
export const card = (title: string, body: unknown, aside: unknown = nothing): TemplateResult =>
  html`<section class="card">
    <header>
      <h2>${title}</h2>
      ${aside}
    </header>
    ${body}
  </section>`;

export const note = (text: unknown): TemplateResult => html`<p class="note">${text}</p>`;

export const empty = (text: string): TemplateResult => html`<p class="empty">${text}</p>`;

export const missing = (reason: string): string => `${DASH} ${reason}`;

/** What must be known before the figures below are read. */
export const caveats = (all: string[]): TemplateResult | typeof nothing =>
  all.length
    ? html`<ul class="caveats">
        ${all.map(caveat => html`<li>${caveat}</li>`)}
      </ul>`
    : nothing;

export type Tile = [title: string, value: string, detail: string];

export const tiles = (all: Tile[]): TemplateResult =>
  html`<dl class="tiles">
    ${all.map(
      ([title, value, detail]) =>
        html`<div>
          <dt>${title}</dt>
          <dd class="value">${value}</dd>
          <dd>${detail}</dd>
        </div>`
    )}
  </dl>`;

/** One with no value is left out. */
export type Fact = [name: string, value: string | false | null | undefined];

export const facts = (all: Fact[]): TemplateResult =>
  html`<dl class="facts">
    ${all.map(([name, value]) =>
      value
        ? html`<dt>${name}</dt>
            <dd>${value}</dd>`
        : nothing
    )}
  </dl>`;

/** A bar, and perhaps a whisker across the interval that it is uncertain within. */
export const meter = (fraction: number, family = '', interval?: [number, number]): TemplateResult =>
  html`<span class="meter ${family}" aria-hidden="true"
    ><span .style=${`width: ${100 * Math.min(fraction, 1)}%`}></span>${
      interval
        ? html`<i
            .style=${`left: ${100 * interval[0]}%; right: ${100 * Math.max(1 - interval[1], 0)}%`}
          ></i>`
        : nothing
    }</span
  >`;

/** The first few of many, and how many more there are. */
export const some = (names: string[], most = 12): string =>
  names.slice(0, most).join('\n') +
  (names.length > most ? `\nand ${names.length - most} more` : '');

/** The handler for a group with one tab stop: arrows, Home and End move among its items. */
export function rove(event: KeyboardEvent): void {
  const items = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>('[data-rove]')];
  const at = items.indexOf(event.target as HTMLElement);
  const moves: Record<string, number> = {
    ArrowDown: at + 1,
    ArrowRight: at + 1,
    ArrowUp: at - 1,
    ArrowLeft: at - 1,
    Home: 0,
    End: items.length - 1
  };
  const to = moves[event.key];
  if (at < 0 || to === undefined || event.altKey) return;
  event.preventDefault();
  items[to]?.focus();
}
