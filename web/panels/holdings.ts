// A program's buffers and textures: over the run, and by label.
import {html, nothing, type TemplateResult} from 'lit';
import {renderChart} from './course-card.js';
import type {Memory, MemoryLabel, Point} from './data.js';
import {bytes, count} from './format.js';
import type {Panel, PartView} from './panel.js';
import {sparkline} from './sparkline.js';
import type {Column, Row, Table} from './table.js';
import {card, meter} from './widgets.js';

export type LabelRow = Row & Omit<MemoryLabel, 'kind'> & {type: string};

/** A chart redraws when it is given other points. */
const charted = new WeakMap<Memory, Point[]>();

function pointsOf(memory: Memory): Point[] {
  const varies = memory.course.some(point => point.least_bytes !== point.most_bytes);
  const points =
    charted.get(memory) ??
    memory.course.map(({frame, bytes: ns, least_bytes: low_ns, most_bytes: high_ns}) =>
      varies ? {frame, ns, low_ns, high_ns} : {frame, ns}
    );
  charted.set(memory, points);
  return points;
}

function columnsOf(memory: Memory): Column<LabelRow>[] {
  const frames = [memory.course[0]?.frame ?? 0, memory.course.at(-1)?.frame ?? 0] as const;
  const course = (row: LabelRow): unknown => {
    const changes = new Map(row.course.map(point => [point.frame, point.bytes]));
    let held = 0;
    const points = memory.course.map(({frame}) => ({frame, ns: (held = changes.get(frame) ?? held)}));
    return sparkline(points, frames, 1.1 * row.peak_bytes || 1);
  };
  const peak = ({peak_bytes: size}: LabelRow): TemplateResult =>
    html`<span class="gauge">${meter(size / memory.peak_bytes)}${bytes(size)}</span>`;
  return [
    {title: 'Kind', words: true, priority: 'low', value: row => row.type, cell: row => row.type},
    {title: 'Over the run', priority: 'medium', cell: course},
    {title: 'Made', priority: 'low', value: row => row.created, cell: row => count(row.created)},
    {title: 'Peak', value: row => row.peak_bytes, cell: peak},
    {title: 'At the end', value: row => row.live_bytes, cell: row => bytes(row.live_bytes)}
  ];
}

export function renderHoldings(panel: Panel, view: PartView, table: Table<LabelRow>): unknown {
  const {memory} = view;
  if (!memory?.peak_bytes) return nothing;
  const points = pointsOf(memory);
  const rows = memory.labels.map(({kind: type, ...account}): LabelRow => ({
    ...account,
    type,
    name: account.label,
    remark: account.dropped_bytes > 0 && `${bytes(account.dropped_bytes)} dropped without destroy()`
  }));
  const signs = [
    `peak ${bytes(memory.peak_bytes)}`,
    `${bytes(memory.live_bytes)} live at the end`,
    memory.dropped_bytes > 0 &&
      `the chart includes ${bytes(memory.dropped_bytes)} dropped without destroy(), which may not have been freed`,
    points[0]?.high_ns !== undefined && 'the band shows the range between points'
  ];
  const title = 'Memory over the run';
  const chart = renderChart(panel, view, {
    title,
    points,
    unit: 'bytes',
    colour: 'accent',
    height: 140,
    ceiling: 1.1 * memory.peak_bytes,
    step: null,
    mean: null,
    why: () => ''
  });
  return [
    card(
      title,
      html`<div class="memory">${chart}</div>`,
      signs.map(sign => (sign ? html`<span class="aside sign">${sign}</span>` : nothing))
    ),
    panel.piece(() => table.render({title: 'Buffers and textures', noun: 'labels', rows, columns: columnsOf(memory)}))
  ];
}
