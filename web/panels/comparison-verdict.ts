// What a comparison leads with: the gate, the verdict, the outputs and the frame.
import {html, nothing, type TemplateResult} from 'lit';
import type {Comparison, ComparisonData} from './comparison-data.js';
import type {Pair, Pass} from './comparison-rows.js';
import {badge, outputBadge, signedTime, time} from './comparison-words.js';
import {toneOf, toneOfChange, withMinus, withWholeAmounts, type Tone} from './comparison-words.js';
import {count, label} from './format.js';
import {card} from './widgets.js';

export const renderGate = ({gate, gate_message}: ComparisonData): unknown =>
  gate_message ? html`<p class="gate ${toneOf(gate)}">${label(gate_message)}</p>` : nothing;

/** A pass that got faster is no good news if it computes something else. */
const toneOfPair = ({comparison, outcome}: Pair): Tone =>
  toneOf(comparison.outputs === 'different' ? 'different' : outcome);

function renderOutputs({output_check: check}: Comparison): TemplateResult | typeof nothing {
  if (!check) return nothing;
  return html`<div class="outputs">
    <p>${label(check.summary)}</p>
    ${
      check.differences.length
        ? html`<ul>
            ${check.differences.map(({text}) => html`<li>${label(text)}</li>`)}
          </ul>`
        : nothing
    }
  </div>`;
}

const renderSides = ({comparison, view}: Pair): TemplateResult =>
  html`<dl class="sides">
    ${(['old', 'new'] as const).map(side =>
      comparison[side]
        ? html`<dt class=${side}>${comparison.old ? side : 'of'}</dt>
            <dd><code>${label((side === 'old' && view.old_label) || comparison[side].label)}</code></dd>`
        : nothing
    )}
    <dt>on</dt>
    <dd class="aside">${label(view.method)}</dd>
  </dl>`;

function tally(passes: Pass[]): string {
  const counts = ['slower', 'faster', 'added', 'removed']
    .map(word => [passes.filter(({outcome}) => outcome === word).length, word] as const)
    .filter(([number]) => number > 0);
  return counts.map(([number, word]) => `${count(number)} ${word}`).join(', ');
}

export const passTally = ({comparison, passes}: Pair): TemplateResult | typeof nothing =>
  comparison.old ? html`<span class="aside tally">${tally(passes) || 'none clearly changed'}</span>` : nothing;

function renderFrame({comparison, frame}: Pair, open: (pass: Pass) => void): TemplateResult {
  const {old_ns, new_ns, change_ns, percentage, outcome, interval} = frame;
  const gate = frame.line.gate && frame.line.gate !== 'passed' && `gate ${frame.line.gate}`;
  const remarks = [outcome, frame.reason, frame.remark, gate].filter(Boolean).join('; ');
  return html`<div class="frame">
    <button class="link" data-frame @click=${() => open(frame)}>GPU time ${frame.basis}</button>
    <p class="figure">${comparison.old ? `${time(old_ns)} → ` : ''}${time(new_ns)}</p>
    ${
      percentage
        ? html`<p class="change ${toneOfChange(frame)}">
            ${signedTime(change_ns)} (${withMinus(percentage)})
          </p>`
        : nothing
    }
    ${/\d/.test(interval) ? html`<p class="aside">99% interval: ${withMinus(interval)}</p>` : nothing}
    ${remarks ? html`<p class="aside">${label(remarks)}</p>` : nothing}
  </div>`;
}

export function renderVerdict(pair: Pair, open: (pass: Pass) => void): TemplateResult {
  const {comparison, outcome} = pair;
  return html`<section class="card verdict ${toneOfPair(pair)}" aria-label="Verdict">
    <div class="lead">
      <p class="badges">${outcome ? badge(outcome) : nothing}${outputBadge(comparison)}</p>
      <h2>${withWholeAmounts(comparison.summary)}</h2>
      ${renderOutputs(comparison)} ${renderSides(pair)}
    </div>
    ${renderFrame(pair, open)}
  </section>`;
}

/** Several comparisons, of which one is shown below. */
export const renderChoice = (
  pairs: Pair[],
  chosen: Pair,
  choose: (pair: Pair) => void
): TemplateResult =>
  card(
    'Comparisons',
    html`<ul class="choices">
      ${pairs.map(pair => {
        const {comparison, view, outcome} = pair;
        const from = view.old_label === null ? '' : `${label(view.old_label)} → `;
        return html`<li>
          <button aria-current=${pair === chosen} @click=${() => choose(pair)}>
            <span>
              <b>${from}${label(comparison.new.label)}</b>
              <small>${label(comparison.summary)}</small>
            </span>
            <span class="badges">
              ${outcome ? badge(outcome) : nothing}${outputBadge(comparison)}
              ${view.gate && view.gate !== 'passed' ? badge(`gate ${view.gate}`, toneOf(view.gate)) : nothing}
            </span>
          </button>
        </li>`;
      })}
    </ul>`,
    html`<span class="aside end">choose one to see its passes below</span>`
  );
