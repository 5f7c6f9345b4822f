// <gpulap-overview>: where GPU time goes, the findings, and then the run in more detail.
import {html, nothing, type TemplateResult} from 'lit';
import cards from './cards.css';
import {renderCourseCard} from './course-card.js';
import {stylesWith} from './element.js';
import {renderFindings} from './findings.js';
import {DASH, count, duration, percentile, range} from './format.js';
import {renderHoldings, type LabelRow} from './holdings.js';
import {hasKernels, renderKernels, type KernelRow} from './kernels.js';
import {caveatsOf, methodOf} from './method.js';
import style from './overview.css';
import {Panel, type PartView, type Pass} from './panel.js';
import common from './panel.css';
import {innermost, rowOf, shareColumns, type PassRow} from './pass-rows.js';
import {renderSlowest} from './slowest.js';
import {Table} from './table.js';
import {card, caveats, empty, facts, note, tiles, type Tile} from './widgets.js';

export type {FrameChoice} from './links.js';

const LISTED = 8;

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
      fps ? 'if the GPU were the only limit' : gpu ? 'see the findings' : 'needs a frame time'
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
        ? `${count(failed)} untimed: ${view.why(reason)}`
        : `of ${count(seen)}${view.timeline.window ? ' so far' : ''}${unsampled ? ', by sampling' : ''}`
    ]
  ];
}

export class OverviewElement extends Panel {
  static override styles = stylesWith(common, cards, style);
  #shares = new Table<PassRow>(this, LISTED);
  #kernels = new Table<KernelRow>(this, LISTED);
  #labels = new Table<LabelRow>(this, LISTED);
  #open = (pass: Pass): void => this.change({pass: pass.key});

  /** It lists passes that do not overlap. A search looks through groups and untimed passes too. */
  #renderShares(view: PartView): TemplateResult {
    const onGpu = view.scopes.filter(pass => pass.kind !== 'cpu');
    const timed = this.#shares.query ? [] : innermost(view);
    const passes = timed.length ? timed : [...onGpu].sort((a, b) => (b.share ?? 0) - (a.share ?? 0));
    // A group that holds them all tells none of them apart.
    const inOneGroup = timed.length > 0 && timed.every(({group}) => group === timed[0]?.group);
    const rows = passes.map(pass => rowOf(view, inOneGroup ? {...pass, group: ''} : pass));
    const listAll = (): void => this.change({tab: 'graph', graph: null});
    return this.#shares.render({
      title: 'Where GPU time goes',
      noun: 'passes',
      rows,
      columns: shareColumns(view),
      open: this.#open,
      aside: html`<span class="aside legend"
        >share of frame time, and p50${rows.some(row => row.gpu_mean) ? ' (~ is a mean)' : ''}</span
      >`,
      footer:
        this.nested &&
        onGpu.length > 0 &&
        html`<button class="link end" @click=${listAll}>All passes and groups</button>`
    });
  }

  #renderCourse(view: PartView, clock: 'gpu' | 'cpu'): TemplateResult {
    const course = view.timeline[clock];
    const onGpu = clock === 'gpu';
    // The charts show each frame as it was measured.
    const stamped = onGpu ? view.frames.stamped : null;
    const title = onGpu ? 'GPU frame time' : 'CPU frame to frame';
    const why = (reason: string | undefined): string => view.why(onGpu ? reason : null);
    if (!course.distribution) return card(title, note(`${DASH} ${why(course.points[0]?.reason)}`));
    return renderCourseCard(this, view, {
      title,
      course,
      why,
      stats: stamped ?? view.frames[clock],
      colour: onGpu ? 'compute' : 'cpu',
      height: onGpu ? 150 : 116,
      step: view.device?.[onGpu ? 'resolution_ns' : 'cpu_resolution_ns'] ?? null,
      mean: onGpu && !stamped ? view.frames.gpu_mean : null,
      legend: [
        onGpu && 'click a spike to open its frame',
        stamped && 'includes timestamp overhead',
        onGpu && view.timeline.frames.some(frame => frame.reference) && 'the dips are reference frames'
      ]
    });
  }

  protected renderPart(view: PartView): TemplateResult {
    const {seen} = view.frames;
    const nothingSeen = view.imported_from
      ? 'This trace does not mark frames.'
      : view.timeline.window
        ? 'No frame has arrived yet.'
        : 'This recording holds no frames.';
    const hasDetails = hasKernels(view) || Boolean(view.memory?.peak_bytes);
    const details = [
      this.piece(() => renderKernels(view, this.#kernels, this.#open)),
      this.piece(() => renderHoldings(this, view, this.#labels))
    ];
    const method = this.piece(() => card('Device and method', facts(methodOf(view))));
    const course = (clock: 'gpu' | 'cpu'): unknown => this.piece(() => this.#renderCourse(view, clock));
    return html`${caveats(caveatsOf(view))}
      ${seen ? tiles(tilesOf(view)) : html`<div class="card">${empty(nothingSeen)}</div>`}
      <div class="columns answer">
        ${this.piece(() => this.#renderShares(view))}${this.piece(() => renderFindings(view, view.findings))}
      </div>
      ${seen ? [course('gpu'), course('cpu')] : nothing}
      <div class="columns">
        <div class="stack">${hasDetails ? details : method}</div>
        <div class="stack">${this.piece(() => renderSlowest(view))}${hasDetails ? method : nothing}</div>
      </div>`;
  }
}
