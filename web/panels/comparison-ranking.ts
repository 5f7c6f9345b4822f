// A sweep's ranked values, and the commands that failed.
import {html, nothing} from 'lit';
import type {ComparisonData, RankedValue, Ranking} from './comparison-data.js';
import {badge, time, toneOf, withMinus, withWholeAmounts} from './comparison-words.js';
import {DASH, count, label} from './format.js';
import type {Column, Row, Table} from './table.js';
import {card, meter} from './widgets.js';

export type ValueRow = Row & {value: RankedValue & ComparisonData['ranking_texts'][number]};

function columnsOf({values}: Ranking): Column<ValueRow>[] {
  const longest = 1.05 * Math.max(1, ...values.map(({ns}) => ns ?? 0));
  const bar = ({ns, ratio, low, high, standing}: RankedValue): unknown =>
    ns === null
      ? nothing
      : meter(
          ns / longest,
          standing === 'slower' ? 'plain' : toneOf(standing),
          ratio && low && high && low < high
            ? [(ns * low) / ratio / longest, (ns * high) / ratio / longest]
            : undefined
        );
  return [
    {
      title: 'Time',
      cell: ({value}) => html`<span class="with-bar">${bar(value)}${time(value.ns)}</span>`,
      value: ({value}) => value.ns
    },
    {
      title: 'Over the best',
      priority: 'medium',
      cell: ({value}) => withMinus(value.percentage || DASH),
      value: ({value}) => value.ratio
    },
    {
      title: '99% interval',
      priority: 'low',
      cell: ({value}) => html`<span class="aside">${withMinus(value.interval || DASH)}</span>`,
      value: ({value}) => value.low
    },
    {
      title: 'Runs',
      priority: 'low',
      cell: ({value: {runs}}) => (runs ? count(runs) : DASH),
      value: ({value}) => value.runs
    },
    {
      title: 'Standing',
      words: true,
      cell: ({value: {standing}}) => (standing === 'slower' ? standing : badge(standing)),
      value: ({value}) => value.standing
    }
  ];
}

export function renderRanking(data: ComparisonData, table: Table<ValueRow>): unknown {
  const {ranking} = data;
  if (!ranking) return nothing;
  const {summary, best, values, name, basis, notes} = ranking;
  const rows = values.map((value, index) => ({
    value: {...value, percentage: '', interval: '', ...data.ranking_texts[index]},
    name: value.label,
    remark: value.remark && label(value.remark)
  }));
  const subject = name === 'frame' ? 'GPU time' : `the time of ${label(name)}`;
  return html`<section class="card verdict ${best === null ? 'doubtful' : 'good'}" aria-label="Best value">
      <div class="lead"><h2>${withWholeAmounts(summary)}</h2></div>
    </section>
    <div class="ranking">
      ${table.render({
        title: 'Ranking',
        noun: 'values',
        rows,
        columns: columnsOf(ranking),
        aside: html`<span class="aside tally">by ${subject} per ${basis}</span>`,
        footer: notes.length > 0 && notes.map(({message}) => html`<p>${label(message)}</p>`),
        short: rows.length < 20
      })}
    </div>`;
}

/** A ranking lists its own. */
export function renderFailures({failed, ranking}: ComparisonData): unknown {
  if (ranking || !failed.length) return nothing;
  return card(
    'Failed',
    html`<ul class="notes">
      ${failed.map(each => html`<li><code>${label(each.label)}</code>: ${label(each.error)}</li>`)}
    </ul>`
  );
}
