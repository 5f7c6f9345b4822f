// A comparison's tables: its passes, and figures with the old beside the new.
import {html, nothing, type TemplateResult} from 'lit';
import {changeBar, whiskerOf} from './comparison-charts.js';
import type {Pair, Pass} from './comparison-rows.js';
import {passTally} from './comparison-verdict.js';
import {badge, signedTime, time, toneOf, toneOfChange, withMinus} from './comparison-words.js';
import {DASH, count, label} from './format.js';
import {familyOf} from './kinds.js';
import type {Column, Listing, Row} from './table.js';
import {card, meter} from './widgets.js';

export type PassRow = Row & {pass: Pass};

function rowOf(pass: Pass): PassRow {
  const needsReason = pass.percentage === null || pass.outcome === 'inconclusive';
  const remark = [needsReason && pass.reason, pass.remark].filter(Boolean).join('; ');
  return {
    pass,
    name: pass.line.name,
    tag: pass.line.shader_name ?? null,
    kind: pass.line.kind ?? '',
    group: pass.group ?? '',
    remark: remark && label(remark)
  };
}

const timeColumn = (title: string, side: 'old_ns' | 'new_ns'): Column<PassRow> => ({
  title,
  cell: ({pass}) => time(pass[side]),
  value: ({pass}) => pass[side]
});

const greatest = (values: (number | null)[]): number =>
  values.reduce<number>((most, value) => Math.max(most, Math.abs(value ?? 0)), 1);

function columnsAlone({passes}: Pair): Column<PassRow>[] {
  const longest = greatest(passes.map(pass => pass.new_ns));
  return [
    {
      ...timeColumn('Mean time', 'new_ns'),
      cell: ({pass}) =>
        html`<span class="with-bar"
          >${meter((pass.new_ns ?? 0) / longest, familyOf(pass.line.kind ?? ''))}${time(pass.new_ns)}</span
        >`
    },
    {
      title: '99% interval',
      priority: 'medium',
      cell: ({pass}) => pass.interval,
      value: ({pass}) => pass.new_ns
    }
  ];
}

function verdictOf({quiet, outcome, reason, line: {gate}}: Pass): TemplateResult {
  const unclear = outcome === 'same' || outcome === 'inconclusive';
  return html`${
    unclear
      ? html`<span class="unclear ${quiet ? 'quiet' : ''}" title=${reason}>${outcome}</span>`
      : badge(outcome ?? '')
  }
  ${gate && gate !== 'passed' ? html`<small class="gated ${gate}">gate ${gate}</small>` : nothing}`;
}

function columnsOfPair({frame, passes}: Pair): Column<PassRow>[] {
  // Where nothing changed, the bars should not make much of the noise.
  const longest = greatest([...passes.map(pass => pass.change_ns), (frame.old_ns ?? 0) / 20]);
  // A whisker is left open only where it would dwarf the bars.
  const reach = 1.05 * Math.min(greatest([longest, ...passes.flatMap(whiskerOf)]), 4 * longest);
  return [
    {...timeColumn('Old mean', 'old_ns'), priority: 'medium'},
    {...timeColumn('New mean', 'new_ns'), priority: 'medium'},
    {
      title: 'Change',
      cell: ({pass}) =>
        html`<span class="with-bar"
          >${changeBar(pass, reach)}<span class="change ${toneOfChange(pass)}"
            ><span>${signedTime(pass.change_ns)}</span>
            <span>${withMinus(pass.percentage ?? '')}</span></span
          ></span
        >`,
      value: ({pass}) => pass.change_ns
    },
    {
      title: '99% interval',
      priority: 'low',
      cell: ({pass}) => html`<span class="aside">${withMinus(pass.interval)}</span>`,
      value: ({pass}) => pass.line.low
    },
    {
      title: 'Verdict',
      words: true,
      cell: ({pass}) => verdictOf(pass),
      value: ({pass}) => pass.outcome
    }
  ];
}

export const listPasses = (pair: Pair): Listing<PassRow> => ({
  title: pair.comparison.old ? 'Passes, by time gained or lost' : 'Passes, by time',
  noun: 'passes',
  rows: pair.passes.map(rowOf),
  columns: pair.comparison.old ? columnsOfPair(pair) : columnsAlone(pair),
  aside: passTally(pair)
});

export interface Figure {
  name: string;
  remark?: string;
  old: string;
  new: string;
  /** A word on the difference. */
  change?: string | null;
  quiet: boolean;
}

export function renderFigures({comparison}: Pair, title: string, figures: Figure[]): unknown {
  if (!figures.length) return nothing;
  const judged = figures.some(({change}) => change);
  const row = ({name, remark, old, new: now, change, quiet}: Figure): TemplateResult =>
    html`<tr class=${!comparison.old ? '' : quiet ? 'unchanged' : 'changed'}>
      <th scope="row">${name}${remark ? html`<small>${remark}</small>` : nothing}</th>
      ${comparison.old ? html`<td>${old}</td>` : nothing}
      <td>${now}</td>
      ${judged ? html`<td>${quiet || !change ? change : badge(change, toneOf(change))}</td>` : nothing}
    </tr>`;
  const headings = comparison.old ? ['Old', 'New', ...(judged ? ['Change'] : [])] : ['Value'];
  return card(
    title,
    html`<div class="scroller figures" tabindex="0" role="group" aria-label=${title}>
      <table>
        <thead>
          <tr>
            ${['Name', ...headings].map(heading => html`<th scope="col">${heading}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${figures.map(row)}
        </tbody>
      </table>
    </div>`
  );
}

/** A mean need not be whole. */
export const amount = (value: number | null | undefined): string =>
  value == null ? DASH : count(Math.round(100 * value) / 100);

export function renderCounts(pair: Pair): unknown {
  const figures = pair.view.counts.map(({id, name, remark, quiet}): Figure => {
    const {old, new: now, change = null} = pair.comparison.counts[id] ?? {};
    const title = name.charAt(0).toUpperCase() + name.slice(1);
    return {name: title, remark, quiet: quiet || change === 'same', old: amount(old), new: amount(now), change};
  });
  return renderFigures(pair, 'Exact counts', figures);
}
