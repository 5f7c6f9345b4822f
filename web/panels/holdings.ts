// A program's buffers and textures: over the run, and by label.
import {html, nothing, type TemplateResult} from 'lit';
import type {Memory, MemoryLabel} from './data.js';
import {bytes, count, label} from './format.js';
import {card, facts, meter, note} from './widgets.js';

const LISTED_LABELS = 6;

/** Bytes as each frame ended, from zero up to the peak. */
function renderCourse({course, peak_bytes: peak}: Memory): TemplateResult | typeof nothing {
  const [first, last] = [course[0], course.at(-1)];
  if (!first || !last || first === last) return nothing;
  const points = course.map((point, index) => `${index},${100 - (100 * point.most_bytes) / peak}`);
  return html`<figure class="holdings">
    <svg viewBox="0 0 ${course.length - 1} 100" preserveAspectRatio="none" aria-hidden="true">
      <polygon points="0,100 ${points.join(' ')} ${course.length - 1},100" />
    </svg>
    <figcaption class="ends aside">
      <span>frame ${first.frame}: ${bytes(first.bytes)}</span>
      <span>frame ${last.frame}: ${bytes(last.bytes)}</span>
    </figcaption>
  </figure>`;
}

export function renderHoldings(memory: Memory | null): TemplateResult | typeof nothing {
  if (!memory?.peak_bytes) return nothing;
  const row = (account: MemoryLabel): TemplateResult =>
    html`<li>
      <span class="name"
        ><span class="label" title=${label(account.label)}>${label(account.label)}</span></span
      >
      ${meter(account.peak_bytes / memory.peak_bytes)}
      <span>${bytes(account.peak_bytes)}</span>
      <span class="aside"
        >${account.kind}${account.dropped_bytes ? `, ${bytes(account.dropped_bytes)} dropped` : ''}</span
      >
    </li>`;
  const more = memory.labels.length - LISTED_LABELS;
  return card(
    'Buffers and textures',
    [
      renderCourse(memory),
      facts([
        ['Peak', bytes(memory.peak_bytes)],
        ['Live at the end', bytes(memory.live_bytes)],
        [
          'Dropped',
          memory.dropped_bytes > 0 &&
            `${bytes(memory.dropped_bytes)} without destroy(), so not known to be freed`
        ]
      ]),
      html`<ol class="shares">
        ${memory.labels.slice(0, LISTED_LABELS).map(row)}
      </ol>`,
      more > 0 ? note(`${count(more)} more labels hold less.`) : nothing
    ],
    html`<span class="aside end">over the run, and each label’s peak</span>`
  );
}
