// A histogram of times, with its percentiles marked.
import {html, nothing, type TemplateResult} from 'lit';
import type {Distribution, Percentiles} from './data.js';
import {clamp} from './element.js';
import {counted, duration} from './format.js';

export function renderDistribution(
  {from_ns: from, step_ns: step, counts, above}: Distribution,
  stats: Percentiles | null,
  colour: string,
  noun = 'frame'
): TemplateResult {
  const end = from + step * counts.length;
  const tallest = Math.max(above, ...counts);
  const bar = (frames: number, title: string): TemplateResult =>
    html`<span
      title="${title}: ${counted(frames, noun)}"
      .style=${`background-size: min(100%, var(--bar-width)) ${frames ? Math.max(2, (100 * frames) / tallest) : 0}%`}
    ></span>`;
  const [p50, p95] = [stats?.p50_ns ?? 0, stats?.p95_ns ?? 0].map(ns =>
    clamp((100 * (ns + 0.5 - from)) / (end - from), 0, 100)
  ) as [number, number];
  // The labels face away from each other, unless an end of the axis is in the way.
  const [early, late] = [p50 < 8, p95 > 88];
  const ranks = html`<i class=${early ? '' : 'before'} .style=${`left: ${p50}%`}><b>p50</b></i>
    <i
      class="${late ? 'before' : ''} ${(early || late) && p95 - p50 < 14 ? 'lower' : ''}"
      .style=${`left: ${p95}%`}
      ><b>p95</b></i
    >`;
  const beyond = above ? `, and ${counted(above, noun)} above` : '';
  return html`<div
    class="distribution ${colour}"
    role="img"
    aria-label="Distribution, from ${duration(from)} to ${duration(end)}${beyond}"
  >
    <div class="bins">
      ${counts.map((frames, bin) => bar(frames, `From ${duration(from + bin * step)}`))}${stats ? ranks : nothing}
    </div>
    <div class="bins above">${above ? bar(above, `Above ${duration(end)}`) : nothing}</div>
    <div class="ends"><span>${duration(from)}</span><span>${duration(end)}</span></div>
    <div class="ends">${above ? 'more' : ''}</div>
  </div>`;
}
