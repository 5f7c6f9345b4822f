// A comparison's pictures: a change with its interval, and two distributions along one axis.
import {html, nothing, type TemplateResult} from 'lit';
import type {SideSpread, Spread} from './comparison-data.js';
import type {Pass} from './comparison-rows.js';
import {toneOfChange} from './comparison-words.js';
import {clamp} from './element.js';
import {tick} from './format.js';

/** The ends of its interval, in ns gained or lost. Only a verdict earns a whisker. */
export function whiskerOf(pass: Pass): number[] {
  const {low, high} = pass.line;
  const old = pass.old_ns;
  return old && low && high && toneOfChange(pass) !== 'plain' ? [old * (low - 1), old * (high - 1)] : [];
}

/** A bar from the middle, which is no change, with a whisker. Each end stands for `reach` ns. */
export function changeBar(pass: Pass, reach: number): TemplateResult | typeof nothing {
  const change = pass.change_ns;
  if (change === null) return nothing;
  const place = (ns: number): number => 50 + 50 * clamp(ns / reach, -1, 1);
  const between = (from: number, to: number): string =>
    `left: ${place(from)}%; right: ${100 - place(to)}%`;
  const [low, high] = whiskerOf(pass);
  const whisker =
    low && high
      ? html`<i
          class="${low < -reach ? 'open-start' : ''} ${high > reach ? 'open-end' : ''}"
          .style=${between(low, high)}
        ></i>`
      : nothing;
  return html`<span class="meter diverging ${toneOfChange(pass)}" aria-hidden="true"
    ><span .style=${between(Math.min(change, 0), Math.max(change, 0))}></span>${whisker}</span
  >`;
}

/** `named` is false where there is only one side. */
export function renderSpread(spread: Spread, named: boolean): TemplateResult {
  const {from_ns: from, step_ns: step} = spread;
  const sides = [spread.old, spread.new].filter(side => side !== null);
  const width = step * (sides[0]?.shares.length ?? 1);
  const tallest = Math.max(...sides.flatMap(({shares, above}) => [...shares, above]));
  const hasMore = sides.some(({above}) => above > 0);
  const mark = (ns: number): string => tick(ns, width / 20, from + width);
  const bar = (share: number, title: string): TemplateResult =>
    html`<span title=${share ? `${title}: about ${Math.ceil(100 * share)}% of the frames` : nothing}
      ><span .style=${`height: ${share && Math.max(3, (100 * share) / tallest)}%`}></span
    ></span>`;
  const side = (name: 'old' | 'new', of: SideSpread | null): TemplateResult | typeof nothing =>
    of
      ? html`<div class="half ${name}">
          ${named ? html`<b>${name}</b>` : nothing}
          <div class="heights">
            ${of.shares.map((share, bin) => bar(share, `From ${mark(from + bin * step)}`))}
          </div>
          <div class="heights beyond">${bar(of.above, `Above ${mark(from + width)}`)}</div>
          <div class="runs">
            ${of.run_means_ns.map(ns => html`<i .style=${`left: ${(100 * (ns - from)) / width}%`}></i>`)}
          </div>
        </div>`
      : nothing;
  return html`<div
    class="spread ${hasMore ? 'with-more' : ''} ${named ? 'named' : ''}"
    role="img"
    aria-label="Times from ${mark(from)} to ${mark(from + width)}"
  >
    ${side('old', spread.old)}${side('new', spread.new)}
    <div class="axis">
      <div>${[0, 0.5, 1].map(share => html`<span>${mark(from + share * width)}</span>`)}</div>
      <span class="beyond">more</span>
    </div>
  </div>`;
}
