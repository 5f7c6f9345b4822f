// Findings, the worst first and in full. The passes that they name are links.
import {html, nothing, type TemplateResult} from 'lit';
import {repeat} from 'lit/directives/repeat.js';
import type {Finding} from './data.js';
import {label} from './format.js';
import {frameLink, passLink} from './links.js';
import type {PartView} from './panel.js';
import {card, note} from './widgets.js';

/** Worst first: what spoils the figures, what is wrong in the program, and what slows it. */
const PROBLEMS = [
  'validation-error', 'device-lost', 'shared', 'missing-device', 'few-timed',
  'call-refused', 'alias-rejected', 'stale-result', 'capacity', 'memory-growth',
  'long-submit', 'few-invocations', 'small-workgroup', 'blocking-wait', 'idle-gaps', 'sparse-output',
  'recompiled', 'cpu-rising', 'hitch', 'objects-each-frame', 'transient-memory'
];
/** These describe the program. The rest, which come last, describe how it was timed. */
const OBSERVATIONS = ['many-kernels', 'cpu-bound', 'gpu-bound', 'clock-drift'];
const ORDER = [...PROBLEMS, ...OBSERVATIONS];

const rankOf = ({id}: Finding): number => (ORDER.includes(id) ? ORDER.indexOf(id) : ORDER.length);

const toneOf = ({id}: Finding): string =>
  PROBLEMS.includes(id) ? 'problem' : OBSERVATIONS.includes(id) ? 'observation' : 'method';

/** The evidence quotes its passes' names, in the order of `scopes`. */
function renderEvidence(view: PartView, {id, evidence, scopes}: Finding): unknown[] {
  const links: [words: string, link: unknown][] = scopes
    .flatMap(index => view.scopes[index - view.firstScope] ?? [])
    .map(pass => [`'${pass.name}'`, html`'${passLink(pass)}'`]);
  const frame = id === 'hitch' ? view.hitches[0]?.frame : undefined;
  if (frame !== undefined) links.push([`Frame ${frame}`, frameLink({part: view.index, frame})]);
  const pieces = [];
  let rest = evidence;
  for (const [words, link] of links) {
    const at = rest.indexOf(words);
    if (at < 0) continue;
    pieces.push(at ? label(rest.slice(0, at)) : nothing, link);
    rest = rest.slice(at + words.length);
  }
  return [...pieces, rest ? label(rest) : nothing];
}

export function renderFindings(view: PartView, findings: Finding[]): TemplateResult {
  const ranked = [...findings].sort((a, b) => rankOf(a) - rankOf(b));
  // A second fits beside the passes, unless many more follow.
  const unfolded = ranked[1] && toneOf(ranked[1]) !== 'method' && ranked.length <= 4 ? 2 : 1;
  const renderOne = (finding: Finding, index: number): TemplateResult =>
    html`<li class=${toneOf(finding)}>
      <details ?open=${index < unfolded}>
        <summary><span>${finding.symptom}</span> <code>${finding.id}</code></summary>
        <p>${renderEvidence(view, finding)}</p>
        <p class="next">${finding.next_step}</p>
      </details>
    </li>`;
  // Keyed, so that one that the reader opened stays open as live data changes.
  const seen = new Map<string, number>();
  const keyOf = ({id}: Finding): string => `${id} ${seen.set(id, (seen.get(id) ?? 0) + 1).get(id)}`;
  return card(
    'Findings',
    ranked.length
      ? html`<ul class="findings">
          ${repeat(ranked, keyOf, renderOne)}
        </ul>`
      : note('Nothing stands out.'),
    html`<span class="aside">${ranked.length || nothing}</span>`
  );
}
