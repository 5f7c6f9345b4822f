// <gpulap-overview>: device and method, findings, and frame time over the run.
import {html, nothing, type TemplateResult} from 'lit';
import './course.js';
import type {Chart} from './course.js';
import type {Finding, Hitch, Scope} from './data.js';
import {renderDistribution} from './distribution.js';
import {best, stylesWith} from './element.js';
import {
  DASH,
  count,
  counted,
  duration,
  label,
  mean,
  percent,
  percentile,
  range,
  total
} from './format.js';
import {renderHoldings} from './holdings.js';
import {familyOf, kindMark} from './kinds.js';
import {caveatsOf, describeThinning, methodOf} from './method.js';
import style from './overview.css';
import {Panel, type PartView} from './panel.js';
import common from './panel.css';
import {card, empty, facts, meter, note, tiles, type Tile} from './widgets.js';
import {renderKernels, titleOf} from './work.js';

/** The detail of a `gpulap-frame` event. */
export interface FrameChoice {
  part: number;
  frame: number;
}

const LISTED = 8;
const SLOWEST = 5;

function frameTimeTile(view: PartView): Tile {
  const {gpu, gpu_mean: average, reason, seen} = view.frames;
  if (average) {
    const interval = range(average.low_ns, average.high_ns);
    return [
      'GPU frame time, mean',
      average.ns ? `~${duration(average.ns)}` : interval,
      `95% interval ${interval}`
    ];
  }
  const detail = gpu ? `p95 ${percentile(gpu, 'p95')}` : seen ? view.why(reason) : 'no frames';
  return ['GPU frame time, p50', percentile(gpu, 'p50'), detail];
}

function tilesOf(view: PartView): Tile[] {
  const {gpu, gpu_mean, cpu, max_fps: fps, seen, timed, reason} = view.frames;
  // Rounded down, so that "at least" stays true.
  const scale = fps && fps < 100 ? 10 ** (2 - Math.floor(Math.log10(fps))) : 1;
  const unsampled = view.losses['frames_unsampled'] ?? 0;
  const failed = seen - timed - unsampled;
  return [
    frameTimeTile(view),
    [
      'Maximum FPS',
      fps
        ? `${gpu?.estimate || gpu_mean ? '≥ ' : ''}${count(Math.floor(fps * scale + 1e-9) / scale)}`
        : DASH,
      fps ? 'if only the GPU limited it' : gpu ? 'see the findings' : 'needs a frame time'
    ],
    [
      'Frame to frame, p50',
      percentile(cpu, 'p50'),
      cpu ? `p95 ${percentile(cpu, 'p95')}, on the CPU` : 'not measured'
    ],
    [
      'Frames timed',
      count(timed),
      failed > 0
        ? `${count(failed)} not: ${view.why(reason)}`
        : `of ${count(seen)}${view.timeline.window ? ' so far' : ''}${unsampled ? ', by sampling' : ''}`
    ]
  ];
}

const renderFinding = ({id, symptom, evidence, next_step}: Finding): TemplateResult =>
  html`<li>
    <h3>${symptom} <code>${id}</code></h3>
    <p>${label(evidence)}</p>
    <p class="next">${next_step}</p>
  </li>`;

/** Scopes that do not overlap: each gives way to its children, if they account for most of it. */
function costliest({scopes}: PartView): Scope[] {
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

function renderShares(view: PartView): TemplateResult | typeof nothing {
  const all = costliest(view);
  const top = all[0]?.share ?? 1;
  const interval = ({gpu_mean: average, share}: Scope): [number, number] | undefined => {
    const scale = (share ?? 0) / top / (average?.ns ?? NaN);
    return average?.ns ? [average.low_ns * scale, average.high_ns * scale] : undefined;
  };
  const row = (scope: Scope): TemplateResult =>
    html`<li>
      <span class="name"
        >${kindMark(scope.kind)}<span class="label" title=${titleOf(scope)}
          >${titleOf(scope)}</span
        ></span
      >
      ${meter((scope.share ?? 0) / top, familyOf(scope.kind), interval(scope))}
      <span>${scope.gpu?.estimate || scope.gpu_mean ? '~' : ''}${percent(scope.share ?? 0)}</span>
      <span class="aside"
        >${scope.gpu_mean ? mean(scope.gpu_mean) : percentile(scope.gpu, 'p50')}</span
      >
    </li>`;
  if (!all.length) return nothing;
  return card(
    'Where GPU time goes',
    html`<ol class="shares">
        ${all.slice(0, LISTED).map(row)}
      </ol>
      ${all.length > LISTED ? note(`GPU Graph lists ${count(all.length - LISTED)} more.`) : nothing}`,
    html`<span class="aside end">share of frame time, and p50</span>`
  );
}

function explain(hitch: Hitch): string {
  const causes: [string, number | null][] = [
    [`building ${hitch.pipelines.map(label).join(', ') || 'shaders'}`, hitch.pipeline_ns],
    ['most likely compiling', hitch.after_builds_ns],
    ['uploads', hitch.upload_ns],
    ['extra GPU work', hitch.extra_gpu_ns],
    [`in ${label(hitch.scope ?? '')}`, hitch.scope_ns],
    ['unexplained', hitch.unexplained_ns]
  ];
  const [cause, ns] = best(causes, ([, part]) => part ?? 0) ?? [];
  return ns ? `${duration(ns)} ${cause}` : '';
}

export class OverviewElement extends Panel {
  static override styles = stylesWith(common, style);

  #choose(view: PartView, frame: number): void {
    const detail: FrameChoice = {part: view.index, frame};
    this.dispatchEvent(new CustomEvent('gpulap-frame', {detail, bubbles: true, composed: true}));
  }

  #renderCourse(view: PartView, clock: 'gpu' | 'cpu'): TemplateResult {
    const {points, stretch, untimed, distribution} = view.timeline[clock];
    const onGpu = clock === 'gpu';
    // The charts show each frame as it was measured.
    const stamped = onGpu ? view.frames.stamped : null;
    const stats = stamped ?? view.frames[clock];
    const title = onGpu ? 'GPU frame time' : 'CPU frame to frame';
    if (!distribution)
      return card(
        title,
        note(`${DASH} ${onGpu && points.length ? view.why(points[0]?.reason) : 'not measured'}`)
      );
    const tallest = points.reduce(
      (most, point) => Math.max(most, point.high_ns ?? point.ns ?? 0),
      1
    );
    // One stall must not flatten the rest.
    const ceiling = Math.min(
      1.1 * tallest,
      4 * (stats?.p95_high_ns ?? (stats?.p95_ns || Infinity))
    );
    const chart: Chart = {
      title,
      points,
      ceiling,
      colour: onGpu ? 'compute' : 'cpu',
      height: onGpu ? 170 : 116,
      step: view.device?.[onGpu ? 'resolution_ns' : 'cpu_resolution_ns'] ?? null,
      mean: onGpu && !stamped ? view.frames.gpu_mean : null,
      why: reason => view.why(onGpu ? reason : null)
    };
    const legend = [
      tallest > ceiling &&
        html`<span class="aside"
          ><span class="warn">▲</span> off the scale, up to ${duration(tallest)}</span
        >`,
      untimed > 0 &&
        html`<span class="aside"
          ><span class="warn">×</span> ${counted(untimed, 'frame')} with no time</span
        >`,
      onGpu &&
        view.source === 'fence' &&
        html`<span class="aside">the band is each frame’s range</span>`,
      stamped && html`<span class="aside">with stamps; the dips are reference frames</span>`,
      chart.mean && html`<span class="aside">the level bar is the mean’s 95% interval</span>`,
      stretch > 1 &&
        html`<span class="aside">the quickest and slowest of every ${count(stretch)} frames</span>`,
      onGpu && html`<span class="aside end">Click a spike to open its frame</span>`
    ];
    return card(
      title,
      html`<div class="course">
        <gpulap-course
          .chart=${chart}
          .zoom=${this.state.frames}
          .theme=${this.theme}
          @choose=${(event: CustomEvent<number>) => this.#choose(view, event.detail)}
        ></gpulap-course>
        ${renderDistribution(distribution, chart.mean ? null : stats, chart.colour)}
      </div>`,
      legend.map(item => item || nothing)
    );
  }

  #renderSlowest(view: PartView): TemplateResult | typeof nothing {
    const list = (title: string, rows: [number, string, string][]): unknown =>
      rows.length
        ? html`<h3 class="aside">${title}</h3>
            <ol class="frames">
              ${rows.map(
                ([frame, time, cause]) =>
                  html`<li>
                    <button @click=${() => this.#choose(view, frame)}>
                      <span class="link">Frame ${frame}</span
                      ><span class="aside label" title=${cause}>${cause}</span><span>${time}</span>
                    </button>
                  </li>`
              )}
            </ol>`
        : nothing;
    const slowest = view.timeline.frames
      .filter(frame => frame.gpu_ns && !frame.tail)
      .sort((a, b) => (b.gpu_ns ?? 0) - (a.gpu_ns ?? 0));
    const thinning = describeThinning(view);
    if (!slowest.length && !view.hitches.length) return nothing;
    return card('Slowest frames', [
      list(
        view.frames.stamped ? 'On the GPU, with stamps' : 'On the GPU',
        slowest
          .slice(0, SLOWEST)
          .map(frame => [frame.number, total(frame.gpu_ns, frame, view.device?.resolution_ns), ''])
      ),
      list(
        'Hitches, frame to frame',
        view.hitches
          .slice(0, SLOWEST)
          .map(hitch => [hitch.frame, duration(hitch.interval_ns), explain(hitch)])
      ),
      thinning ? note(thinning) : nothing
    ]);
  }

  protected renderPart(view: PartView): TemplateResult {
    const {findings} = view;
    const caveats = caveatsOf(view);
    const nothingSeen = view.imported_from
      ? 'This trace does not mark frames. GPU Graph has its scopes.'
      : view.timeline.window
        ? 'No frame has arrived yet.'
        : 'This recording holds no frames.';
    return html`${
        caveats.length
          ? html`<ul class="caveats">
              ${caveats.map(caveat => html`<li>${caveat}</li>`)}
            </ul>`
          : nothing
      }
      ${
        view.frames.seen
          ? [tiles(tilesOf(view)), this.#renderCourse(view, 'gpu'), this.#renderCourse(view, 'cpu')]
          : html`<div class="card">${empty(nothingSeen)}</div>`
      }
      <div class="columns">
        <div class="stack">
          ${card(
            'Findings',
            findings.length
              ? html`<ul class="findings">
                  ${findings.map(renderFinding)}
                </ul>`
              : note('Nothing stands out.'),
            html`<span class="aside">${findings.length || nothing}</span>`
          )}
          ${renderShares(view)}${renderKernels(view)}
        </div>
        <div class="stack">
          ${card('Device and method', facts(methodOf(view)))}${renderHoldings(view.memory)}
          ${this.#renderSlowest(view)}
        </div>
      </div>`;
  }
}
