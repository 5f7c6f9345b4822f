// A part's passes, groups and CPU scopes as the rows and columns of tables.
import {html, nothing, type TemplateResult} from 'lit';
import {ceilingOf} from './course-card.js';
import type {Mean, Stats} from './data.js';
import {DASH, count, duration, percent, percentile} from './format.js';
import {familyOf} from './kinds.js';
import type {PartView, Pass} from './panel.js';
import {sparkline} from './sparkline.js';
import type {Column} from './table.js';
import {clockColumns, joined, remarksOn, typical, type Timed} from './timings.js';
import {meter} from './widgets.js';

export type PassRow = Timed & Pass;

export const isBuild = ({activity}: Pass): boolean =>
  activity === 'pipeline' || activity === 'shader';

export const clockOf = ({kind}: Pass): 'gpu' | 'cpu' => (kind === 'cpu' ? 'cpu' : 'gpu');

type Figures = {stats: Stats | null; mean: Mean | null};

const ownFigures = (pass: Pass): Figures => ({
  stats: pass[clockOf(pass)],
  mean: pass[`${clockOf(pass)}_mean`]
});

/** The figures of the points of its chart. A group's include what the stamps within it add. */
export const figuresOf = (pass: Pass): Figures => pass.course?.figures ?? ownFigures(pass);

const perFrame = (pass: Pass): Figures => (pass.course?.calls ? figuresOf(pass) : ownFigures(pass));

const usualTime = ({stats, mean}: Figures): string =>
  mean?.ns ? `~${duration(mean.ns)}` : percentile(stats, 'p50');

export const shareOf = ({share, gpu, gpu_mean}: Pass): string =>
  share === null ? DASH : `${gpu?.estimate || gpu_mean ? '~' : ''}${percent(share)}`;

/** Why some or all of its calls have no time, and what else qualifies its figures. */
export function remarkOn(view: PartView, pass: Pass): string {
  const why = view.why(pass.reason ?? 'below-resolution');
  const untimed = pass.unmeasured - (pass.references ?? 0);
  const tooShort = pass.kind === 'cpu' && !pass.cpu && !pass.cpu_mean && Boolean(view.device?.cpu_resolution_ns);
  return joined([
    ...remarksOn(clockOf(pass) === 'gpu' ? {...pass, cpu_mean: null} : pass, why),
    pass.gpu && !pass.gpu_mean && untimed > 0 && `${count(untimed)} untimed: ${why}`,
    tooShort && `no CPU time: ${view.why('below-resolution')}`,
    pass.disturbs && 'disturbs the work'
  ]);
}

export const rowOf = (view: PartView, pass: Pass): PassRow => ({
  ...pass,
  tag: pass.shader_name,
  remark: remarkOn(view, pass)
});

/** Each is followed by those within it, costliest first. Those with no share keep their order. */
export function treeRows(view: PartView, passes: Pass[]): PassRow[] {
  const listed = new Set(passes);
  const within = new Map<Pass | undefined, Pass[]>();
  for (const pass of [...passes].sort((a, b) => (b.share ?? -1) - (a.share ?? -1))) {
    const above = view.scopes[pass.parent ?? -1];
    const parent = above && listed.has(above) ? above : undefined;
    if (!within.get(parent)?.push(pass)) within.set(parent, [pass]);
  }
  const rows = (depth: number, parent?: Pass): PassRow[] =>
    (within.get(parent) ?? []).flatMap(pass => [{...rowOf(view, pass), depth}, ...rows(depth + 1, pass)]);
  return rows(0);
}

/**
 * Passes that do not overlap, costliest first. Each gives way to its children, if they account for
 * most of its time.
 */
export function innermost({scopes}: PartView): Pass[] {
  const within = scopes.map(() => 0);
  for (const {parent, share} of scopes)
    if (parent !== null) within[parent] = (within[parent] ?? 0) + (share ?? 0);
  const opened = new Set<number | null>([null]);
  const listed = scopes.filter(({parent, share}, index) => {
    if (!opened.has(parent)) return false;
    if (share === null || (within[index] ?? 0) > share / 2) opened.add(index);
    return !opened.has(index);
  });
  return listed.sort((a, b) => (b.share ?? 0) - (a.share ?? 0));
}

function courseColumn({timeline}: PartView): Column<PassRow> {
  const {points} = timeline.gpu;
  const frames = [points[0]?.frame ?? 0, points.at(-1)?.frame ?? 0] as const;
  return {
    title: timeline.window ? 'Lately' : 'Over the run',
    priority: 'medium',
    cell: row =>
      row.course
        ? sparkline(row.course.points, frames, ceilingOf(row.course, figuresOf(row).stats), familyOf(row.kind))
        : nothing
  };
}

function renderShare(row: PassRow): TemplateResult {
  const [fraction, mean] = [row.share ?? 0, row.gpu_mean];
  const interval: [number, number] | undefined = mean?.ns
    ? [(fraction * mean.low_ns) / mean.ns, (fraction * mean.high_ns) / mean.ns]
    : undefined;
  return html`<span class="gauge share"
    >${meter(fraction, familyOf(row.kind), interval)}${shareOf(row)}</span
  >`;
}

const shareColumn: Column<PassRow> = {title: 'Share', value: row => row.share, cell: renderShare};

const callsColumn: Column<PassRow> = {
  title: 'Calls',
  priority: 'low',
  value: row => row.calls,
  cell: row => count(row.calls)
};

/** For a short list: a pass's share, its usual time in a frame that it is in, and its course. */
export const shareColumns = (view: PartView): Column<PassRow>[] => [
  shareColumn,
  {
    title: 'Per frame',
    value: row => perFrame(row).mean?.ns ?? perFrame(row).stats?.p50_ns,
    cell: row => usualTime(perFrame(row))
  },
  courseColumn(view)
];

/** A coarse clock, as a browser's is, leaves a short pass no median. */
const encodingColumn: Column<PassRow> = {
  title: 'CPU to encode',
  priority: 'low',
  value: row => typical(row, 'cpu'),
  cell: row => usualTime({stats: row.cpu, mean: row.cpu_mean})
};

export const gpuColumns = (view: PartView): Column<PassRow>[] => [
  {title: 'Kind', words: true, priority: 'low', value: row => row.kind, cell: row => row.kind},
  callsColumn,
  {...shareColumn, priority: 'medium'},
  ...clockColumns<PassRow>('gpu'),
  encodingColumn,
  courseColumn(view)
];

export const cpuColumns = (view: PartView): Column<PassRow>[] => [
  callsColumn,
  ...clockColumns<PassRow>('cpu'),
  courseColumn(view)
];
