// A time over the run, beside its distribution: of whole frames, or of one pass.
import {html, nothing, type TemplateResult} from 'lit';
import './course.js';
import type {Chart} from './course.js';
import type {Course, Percentiles} from './data.js';
import {renderDistribution} from './distribution.js';
import {count, counted, duration} from './format.js';
import {chooseFrame} from './links.js';
import type {Panel, PartView} from './panel.js';
import {card} from './widgets.js';

export interface CourseCard extends Omit<Chart, 'points' | 'ceiling'> {
  course: Course;
  stats: Percentiles | null;
  /** What else the reader must know of the chart. */
  legend: (string | false | null | undefined)[];
}

const tallestOf = ({points}: Course): number =>
  points.reduce((most, point) => Math.max(most, point.high_ns ?? point.ns ?? 0), 1);

/** Where a chart's axis stops: one stall must not flatten the rest. */
export const ceilingOf = (course: Course, stats: Percentiles | null): number =>
  Math.min(1.1 * tallestOf(course), 4 * (stats?.p95_high_ns ?? (stats?.p95_ns || Infinity)));

export function renderChart(panel: Panel, view: PartView, chart: Chart): unknown {
  return panel.piece(() => html`<gpulap-course
    .chart=${chart}
    .zoom=${panel.state.frames}
    .theme=${panel.theme}
    @choose=${({detail: frame}: CustomEvent<number>) => chooseFrame(panel, {part: view.index, frame})}
  ></gpulap-course>`);
}

export function renderCourseCard(
  panel: Panel,
  view: PartView,
  {course, stats, legend, ...look}: CourseCard
): TemplateResult {
  const {points, stretch, untimed, distribution} = course;
  const [tallest, ceiling] = [tallestOf(course), ceilingOf(course, stats)];
  const signs = [
    tallest > ceiling && html`<span class="warn">▲</span> off the scale, up to ${duration(tallest)}`,
    untimed > 0 && html`<span class="warn">×</span> ${counted(untimed, 'frame')} with no time`,
    ...legend,
    points.some(point => point.high_ns !== undefined) && 'the band is each frame’s range',
    look.mean && 'the level bar is the mean’s 95% interval, and the histogram counts the clock’s readings',
    stretch > 1 && `the quickest and slowest of every ${count(stretch)} frames`
  ];
  return card(
    look.title,
    html`<div class="course">
      ${renderChart(panel, view, {...look, points, ceiling})}
      ${distribution ? renderDistribution(distribution, look.mean ? null : stats, look.colour) : nothing}
    </div>`,
    signs.map(sign => (sign ? html`<span class="aside sign">${sign}</span>` : nothing))
  );
}
