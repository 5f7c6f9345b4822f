// <gpulap-pass>: one pass, group or CPU scope. Its time over the run, its slowest frames, what it
// ran, and its shaders.
import {html, nothing, type TemplateResult} from 'lit';
import {keyed} from 'lit/directives/keyed.js';
import cards from './cards.css';
import {renderCourseCard} from './course-card.js';
import type {Mean, Point, Stats} from './data.js';
import {renderDistribution} from './distribution.js';
import {stylesWith} from './element.js';
import {renderFindings} from './findings.js';
import {DASH, count, counted, label, total} from './format.js';
import {passesOf} from './kernels.js';
import {familyOf, kindMark} from './kinds.js';
import {passLink} from './links.js';
import {caveatsOnTimes, sources} from './method.js';
import {Panel, type PartView, type Pass} from './panel.js';
import common from './panel.css';
import {clockOf, cpuColumns, figuresOf, remarkOn, rowOf, shareColumns, shareOf, treeRows, type PassRow} from './pass-rows.js';
import style from './pass.css';
import {renderFrames, type SlowFrame} from './slowest.js';
import {Table} from './table.js';
import {timeTile} from './timings.js';
import {card, caveats, empty, note, tiles, type Tile} from './widgets.js';
import {renderWork, Shaders} from './work.js';

const LISTED = 10;

const stepOf = ({device}: PartView, pass: Pass): number | null =>
  device?.[clockOf(pass) === 'gpu' ? 'resolution_ns' : 'cpu_resolution_ns'] ?? null;

function callsInAFrame({frames, timeline}: PartView, {course, calls}: Pass): string {
  if (!course) return '';
  if (!course.calls)
    return calls >= Math.min(frames.timed, timeline.window ?? Infinity) ? 'one per frame' : 'not in every frame';
  const {fewest, most} = course.calls;
  return `${fewest < most ? `${count(fewest)} to ` : ''}${count(most)} per frame`;
}

function tilesOf(view: PartView, pass: Pass): Tile[] {
  const clock = clockOf(pass);
  const name = clock.toUpperCase();
  const why = view.why(clock === 'gpu' ? (pass.reason ?? 'below-resolution') : 'below-resolution');
  const time = (title: string, stats: Stats | null, mean: Mean | null): Tile => timeTile(title, stats, mean, why);
  const summed = pass.course?.calls && figuresOf(pass);
  const all: (Tile | false | undefined)[] = [
    summed && time(`${name} time per frame`, summed.stats, summed.mean),
    time(`${name} time${summed ? ' per call' : ''}`, pass[clock], pass[`${clock}_mean`]),
    clock === 'gpu' && ['Share', shareOf(pass), 'of GPU frame time'],
    ['Calls', count(pass.calls), callsInAFrame(view, pass)],
    clock === 'gpu' && timeTile('CPU time to encode', pass.cpu, pass.cpu_mean, 'not measured')
  ];
  return all.filter(tile => tile !== false && tile !== undefined);
}

function ancestorsOf(view: PartView, pass: Pass): Pass[] {
  const parent = view.scopes[pass.parent ?? -1];
  return parent ? [...ancestorsOf(view, parent), parent] : [];
}

const timesUsual = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 0)} times p50`;

function renderSlowest(view: PartView, pass: Pass): TemplateResult | typeof nothing {
  const usual = figuresOf(pass).stats;
  const describe = (point: Point): SlowFrame => ({
    frame: point.frame,
    time: total(point.ns, point, stepOf(view, pass)),
    cause: usual && !usual.estimate && point.ns ? [timesUsual(point.ns / usual.p50_ns)] : undefined
  });
  const frames = pass.course?.slowest.map(describe) ?? [];
  return frames.length ? card('This pass’s slowest frames', renderFrames(view, frames)) : nothing;
}

/** Where a frame's distribution is not that of a call. The last bin holds what lies above p95. */
function renderCalls(pass: Pass): TemplateResult | typeof nothing {
  const stats = pass[clockOf(pass)];
  if (!stats || stats.count < 2 || (pass.course && !pass.course.calls)) return nothing;
  const [from_ns, counts] = [stats.min_ns ?? 0, stats.histogram.slice(0, -1)];
  const step_ns = (stats.p95_ns + 1 - from_ns) / counts.length;
  const distribution = {from_ns, step_ns, counts, above: stats.histogram.at(-1) ?? 0};
  return card('Time of each call', renderDistribution(distribution, stats, familyOf(pass.kind), 'call'));
}

export class PassElement extends Panel {
  static override styles = stylesWith(common, cards, style);
  #within = new Table<PassRow>(this, LISTED);
  #alike = new Table<PassRow>(this, LISTED);
  #shaders = new Shaders(this);
  #shownKey: string | undefined;
  #open = (pass: Pass): void => this.change({pass: pass.key});
  #close = (): void => this.change({pass: undefined});

  constructor() {
    super();
    this.addEventListener('keydown', event => {
      const typing = event.composedPath()[0] instanceof HTMLInputElement;
      if (event.key === 'Escape' && !typing && !event.defaultPrevented) this.#close();
    });
  }

  /** One pass's search and unfolded shaders are not another's. */
  protected override willUpdate(): void {
    if (this.#shownKey === this.state.pass) return;
    this.#shownKey = this.state.pass;
    this.#within = new Table(this, LISTED);
    this.#shaders = new Shaders(this);
  }

  override focus(options?: FocusOptions): void {
    this.renderRoot.querySelector<HTMLElement>('.title')?.focus(options);
  }

  #renderHeading(view: PartView, pass: Pass | undefined): TemplateResult {
    const path = pass ? ancestorsOf(view, pass).map(each => html`${passLink(each)} › `) : nothing;
    const timedBy = pass && clockOf(pass) === 'gpu' && sources.get(pass.source);
    return html`<div class="heading">
      <button class="control back" title="Esc" @click=${this.#close}>Back</button>
      <div>
        <h2 class="title" tabindex="-1">
          <span class="path">${path}</span>${pass ? [kindMark(pass.kind), label(pass.name)] : 'No such pass'}
        </h2>
        <p class="aside">
          ${[pass?.kind, pass?.shader_name && `shader ${label(pass.shader_name)}`, timedBy && `timed by ${timedBy}`].filter(Boolean).join(' · ')}
        </p>
      </div>
    </div>`;
  }

  #renderCourse(view: PartView, pass: Pass): TemplateResult {
    const {course} = pass;
    const title = `${clockOf(pass).toUpperCase()} time over the run`;
    if (!course?.points.some(point => (point.ns ?? point.high_ns) !== undefined)) {
      const why = course
        ? view.why(course.points.find(point => point.reason)?.reason)
        : view.timeline.window
          ? 'live data charts only the latest frames of the costliest passes'
          : 'this pass ran in no frame';
      return card(title, note(`${DASH} ${why}`));
    }
    return renderCourseCard(this, view, {
      ...figuresOf(pass),
      title,
      course,
      colour: familyOf(pass.kind),
      height: 220,
      step: stepOf(view, pass),
      why: view.why,
      legend: [
        course.calls && 'the sum of each frame’s calls',
        pass.kind === 'group' && view.frames.stamped && 'includes the overhead of the timestamps inside this group',
        course.points.some(point => point.absent) && `timed in ${counted(course.timed, 'frame')}; the gaps are frames in which this pass did not run`
      ]
    });
  }

  #renderWithin(view: PartView, pass: Pass): TemplateResult | typeof nothing {
    const rows = treeRows(view, view.scopes.filter(({key}) => key.startsWith(`${pass.key}/`)));
    if (!rows.length) return nothing;
    const columns = clockOf(pass) === 'gpu' ? shareColumns(view) : cpuColumns(view);
    const listed = rows.map(row => (row.depth ? row : {...row, group: ''}));
    return this.#within.render({title: 'Within it', noun: 'passes', rows: listed, columns, open: this.#open});
  }

  #renderSameKernel(view: PartView, pass: Pass): TemplateResult | typeof nothing {
    const kernel = view.kernels.find(({scopes}) => scopes.includes(view.firstScope + pass.index));
    if (!kernel || kernel.scopes.length < 2) return nothing;
    const rows = passesOf(view, kernel).map(each => rowOf(view, each));
    return this.#alike.render({
      title: `Passes that run ${label(kernel.name)}`,
      noun: 'passes of this kernel',
      rows,
      columns: shareColumns(view),
      selected: rows.find(row => row.key === pass.key),
      open: this.#open
    });
  }

  #renderPass(view: PartView, pass: Pass): TemplateResult {
    const findings = view.findings.filter(({scopes}) => scopes.includes(view.firstScope + pass.index));
    // Otherwise the tiles say as much.
    const remark = pass.gpu && !pass.gpu_mean && remarkOn(view, pass);
    const wide = [this.#renderWithin(view, pass), this.#shaders.render(view, pass), this.#renderSameKernel(view, pass)];
    const narrow = [
      findings.length ? renderFindings(view, findings) : nothing,
      renderSlowest(view, pass),
      renderCalls(pass),
      renderWork(pass)
    ];
    return html`${caveats([...caveatsOnTimes(view), ...(remark ? [`This pass: ${remark}`] : [])])}
      ${tiles(tilesOf(view, pass))}${this.piece(() => this.#renderCourse(view, pass))}
      ${
        wide.some(part => part !== nothing)
          ? html`<div class="columns">
              <div class="stack wide">${this.piece(() => wide)}</div>
              <div class="stack">${this.piece(() => narrow)}</div>
            </div>`
          : html`<div class="side-by-side">${narrow}</div>`
      }`;
  }

  protected renderPart(view: PartView): TemplateResult {
    const pass = view.scopes.find(({key}) => key === this.state.pass);
    const absence = view.timeline.window
      ? 'This pass has not run in the latest frames.'
      : 'This part of the recording has no such pass.';
    return html`${this.#renderHeading(view, pass)}
    ${pass ? keyed(pass.key, this.#renderPass(view, pass)) : html`<div class="card">${empty(absence)}</div>`}`;
  }
}
