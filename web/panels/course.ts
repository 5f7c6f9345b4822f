// <gpulap-course>: one figure of each frame, over the run. A click or Enter chooses a frame, and a
// drag asks the panel for a zoom, which all of its charts share.
import {html, nothing, type PropertyDeclarations, type TemplateResult} from 'lit';
import uPlot from 'uplot';
import plotStyle from 'uplot/dist/uPlot.min.css';
import style from './course.css';
import type {Mean, Point} from './data.js';
import {Painted, best, clamp, define, faded, stylesWith} from './element.js';
import {bytes, count, range, tick, total} from './format.js';
import type {Family} from './kinds.js';
import {changeView, type Range} from './state.js';
import {Viewport} from './viewport.js';
import {missing} from './widgets.js';

export interface Chart {
  title: string;
  colour: Family | 'accent';
  /** Unless set, the points' values are nanoseconds. */
  unit?: 'bytes';
  height: number;
  points: Point[];
  /** The axis stops here, and a triangle marks each frame above it. */
  ceiling: number;
  step: number | null;
  mean: Mean | null;
  why(reason: string | undefined): string;
}

/** A pointer this many pixels from a spike means the spike. */
const REACH = 7;
/** A press that moves further than this is a drag. */
const SLACK = 8;
const FEWEST_FRAMES = 2;

const heightOf = (point: Point | undefined): number => point?.high_ns ?? point?.ns ?? -1;
const wholeSteps = Array.from({length: 16}, (_, power) =>
  [1, 2, 5].map(step => step * 10 ** power)
).flat();

class CourseElement extends Painted {
  static override styles = stylesWith(plotStyle, style);
  static override properties: PropertyDeclarations = {
    chart: {attribute: false},
    zoom: {attribute: false}
  };
  declare chart: Chart;
  /** The panel's `state.frames`. */
  declare zoom: Range | undefined;
  #plot: uPlot | undefined;
  #drawn: {points: Point[]; zoom: Range | undefined} | undefined;
  /** In pixels from the left of the plot. `to` is set once the press has become a drag. */
  #drag: {from: number; to?: number} | undefined;
  /** The frame under the pointer or the keyboard. */
  #frame: number | undefined;

  get #index(): number {
    return this.chart.points.findIndex(point => point.frame === this.#frame);
  }

  get #viewport(): Viewport {
    const {points} = this.chart;
    const [first = 0, last = 0] = [points[0]?.frame, points.at(-1)?.frame];
    const [from, to] = this.zoom ?? [first, last];
    // A zoom that misses this chart's frames would leave it blank.
    const overlap: Range = [Math.max(from, first), Math.min(to, last)];
    return new Viewport({
      extent: [first, last],
      narrowest: FEWEST_FRAMES,
      zoom: this.zoom && (overlap[0] < overlap[1] ? overlap : [first, last]),
      change: zoom => changeView(this, {frames: zoom && [Math.round(zoom[0]), Math.round(zoom[1])]})
    });
  }

  get #visiblePoints(): Point[] {
    const viewport = this.#viewport;
    return this.chart.points.filter(({frame}) => viewport.shows(frame, frame));
  }

  /** The indices of the points that no line joins, which would not be seen without a dot. */
  get #lonePoints(): number[] {
    const has = (index: number): boolean => this.chart.points[index]?.ns !== undefined;
    return [...this.chart.points.keys()].filter(at => has(at) && !has(at - 1) && !has(at + 1));
  }

  #point(frame: number | undefined): void {
    if (frame === this.#frame) return;
    this.#frame = frame;
    this.requestUpdate();
  }

  #aim(plot: uPlot, x: number): void {
    const points = this.#visiblePoints;
    const away = (point: Point): number => Math.abs(plot.valToPos(point.frame, 'x') - x);
    const near = points.filter(point => away(point) <= REACH);
    const nearest = best(points, point => -away(point));
    const tallest = best(near, heightOf);
    const standsOut = heightOf(tallest) - heightOf(nearest) > this.chart.ceiling / 20;
    this.#point((standsOut || near.length > REACH ? tallest : nearest)?.frame);
  }

  /** For a press too, since a finger does not hover first. */
  #move(event: PointerEvent): void {
    const plot = this.#plot;
    if (!plot) return;
    const {left, width} = plot.over.getBoundingClientRect();
    const x = clamp(event.clientX - left, 0, width);
    if (event.type === 'pointerdown' && event.button === 0) {
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      this.#drag = {from: x};
    }
    const drag = this.#drag;
    if (drag && (drag.to !== undefined || Math.abs(x - drag.from) > SLACK)) {
      drag.to = x;
      this.requestUpdate();
    }
    this.#aim(plot, x);
  }

  #release(event: PointerEvent): void {
    const [plot, drag] = [this.#plot, this.#drag];
    this.#drag = undefined;
    this.requestUpdate();
    if (!plot || !drag || event.type === 'pointercancel') return;
    if (drag.to === undefined) return this.#choose();
    const [from, to] = [plot.posToVal(drag.from, 'x'), plot.posToVal(drag.to, 'x')];
    this.#point(undefined);
    this.#viewport.show(Math.min(from, to), Math.abs(to - from));
  }

  #choose(): void {
    if (this.#frame !== undefined)
      this.dispatchEvent(new CustomEvent('choose', {detail: this.#frame}));
  }

  #showWholeRun(): void {
    const button = this.renderRoot.querySelector('.whole:focus-visible');
    changeView(this, {frames: undefined});
    if (button) this.renderRoot.querySelector<HTMLElement>('.plot')?.focus();
  }

  #press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const {points} = this.chart;
    const viewport = this.#viewport;
    const [at, page] = [this.#index, Math.ceil(this.#visiblePoints.length / 20)];
    const about = clamp(((this.#frame ?? 0) - viewport.from) / (viewport.length || 1), 0, 1);
    const go = (to: number): void => {
      const frame = points[clamp(to, 0, points.length - 1)]?.frame;
      this.#point(frame);
      if (frame !== undefined) viewport.reveal(frame, frame);
    };
    const actions: [keys: string[], act: () => void][] = [
      [['ArrowLeft', 'ArrowDown'], () => go(at - 1)],
      [['ArrowRight', 'ArrowUp'], () => go(at + 1)],
      [['PageDown'], () => go(at - page)],
      [['PageUp'], () => go(at + page)],
      [['Home'], () => go(0)],
      [['End'], () => go(Infinity)],
      [['Enter', ' '], () => this.#choose()],
      [['+', '='], () => viewport.zoom(2, about)],
      [['-'], () => viewport.zoom(0.5, about)],
      [['0'], () => viewport.fit()]
    ];
    const action = actions.find(([keys]) => keys.includes(event.key));
    if (!action) return;
    event.preventDefault();
    action[1]();
  }

  /** Under a coarse clock it says more than any one frame does. */
  #markMean(plot: uPlot, {low_ns, high_ns}: Mean): void {
    const {ctx: pen, bbox} = plot;
    const [top, bottom] = [plot.valToPos(high_ns, 'y', true), plot.valToPos(low_ns, 'y', true)];
    pen.save();
    pen.fillStyle = faded(this.palette.text, 0.75);
    pen.fillRect(bbox.left, top - 0.5, bbox.width, bottom - top + 1);
    pen.restore();
  }

  #markOutliers(plot: uPlot): void {
    const {ctx: pen, bbox} = plot;
    const size = 4 * devicePixelRatio;
    pen.save();
    pen.fillStyle = pen.strokeStyle = this.palette.warn;
    pen.lineWidth = devicePixelRatio;
    for (const point of this.chart.points) {
      const x = plot.valToPos(point.frame, 'x', true);
      if (x < bbox.left - 1 || x > bbox.left + bbox.width + 1) continue;
      if (heightOf(point) > this.chart.ceiling)
        pen.fill(new Path2D(`M${x} ${bbox.top - 2 * size}l${size} ${1.7 * size}h${-2 * size}z`));
      else if (heightOf(point) < 0 && !point.absent)
        pen.stroke(
          new Path2D(
            `M${x - size / 2} ${bbox.top + bbox.height - 1.5 * size}l${size} ${size}m0 ${-size}l${-size} ${size}`
          )
        );
    }
    pen.restore();
  }

  #options(): uPlot.Options {
    const colour = (): string => this.palette[this.chart.colour];
    const axis: uPlot.Axis = {
      stroke: () => this.palette.muted,
      font: `11px ${this.palette.font}`,
      grid: {stroke: () => faded(this.palette.line, 0.7), width: 1},
      ticks: {show: false},
      incrs: wholeSteps
    };
    const bound: uPlot.Series = {
      stroke: () => faded(colour(), 0.4),
      width: 0.5,
      points: {show: false}
    };
    return {
      width: this.width,
      height: this.chart.height,
      padding: [10, 14, 0, 0],
      legend: {show: false},
      cursor: {show: false},
      scales: {
        x: {
          time: false,
          range: () => {
            const {from, length} = this.#viewport;
            return length ? [from, from + length] : [from - 0.5, from + 0.5];
          }
        },
        y: {range: () => [0, this.chart.ceiling]}
      },
      axes: [
        {...axis, size: 24, space: 70, grid: {show: false}, values: (_, marks) => marks.map(count)},
        {
          ...axis,
          size: 62,
          space: 26,
          values: (_, marks, _axis, _space, step) =>
            marks.map(value => tick(value, step, this.chart.ceiling, this.chart.unit))
        }
      ],
      series: [
        {},
        {
          stroke: colour,
          fill: () => faded(colour(), 0.08),
          width: 1.5,
          points: {size: 4, space: 10, fill: colour, filter: (_, __, all) => (all ? null : this.#lonePoints)}
        },
        bound,
        bound
      ],
      bands: [{series: [3, 2], fill: () => faded(colour(), 0.22)}],
      hooks: {
        draw: [
          plot => this.#markOutliers(plot),
          plot => this.chart.mean && this.#markMean(plot, this.chart.mean)
        ]
      }
    };
  }

  protected override updated(): void {
    const holder = this.renderRoot.querySelector<HTMLElement>('.plot');
    if (!this.width || !holder || !this.isConnected) return;
    const {points, height} = this.chart;
    const plot = (this.#plot ??= new uPlot(this.#options(), [[], [], [], []], holder));
    if (plot.width !== this.width) plot.setSize({width: this.width, height});
    if (this.#drawn?.points !== points || this.#drawn.zoom !== this.zoom) {
      const column = (key: 'ns' | 'low_ns' | 'high_ns'): (number | null)[] =>
        points.map(point => point[key] ?? null);
      const frames = points.map(point => point.frame);
      plot.setData([frames, column('ns'), column('low_ns'), column('high_ns')]);
      this.#drawn = {points, zoom: this.zoom};
    }
    if (this.paletteIsStale) plot.redraw(false, true);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#plot?.destroy();
    this.#plot = this.#drawn = undefined;
  }

  #describe(point: Point): string {
    if (point.absent) return 'no call in this frame';
    if (point.ns !== undefined)
      return this.chart.unit ? bytes(point.ns) : total(point.ns, point, this.chart.step);
    return point.high_ns ? range(0, point.high_ns) : missing(this.chart.why(point.reason));
  }

  #renderCursor(point: Point, plot: uPlot): TemplateResult {
    // The plot takes a new zoom only after this has rendered.
    const {from, length} = this.#viewport;
    const across = length ? (point.frame - from) / length : 0.5;
    const x = plot.over.offsetLeft + across * plot.over.offsetWidth;
    const y = plot.over.offsetTop + plot.valToPos(Math.min(point.ns ?? 0, this.chart.ceiling), 'y');
    const side = x > this.width / 2 ? `right: ${this.width - x + 10}px` : `left: ${x + 10}px`;
    return html`<div class="dot" .style=${`left: ${x}px; top: ${y}px`}></div>
      <div class="tip" aria-hidden="true" .style=${`${side}; top: 8px`}>
        <b>Frame ${point.frame}</b>${this.#describe(point)}
      </div>`;
  }

  #renderDrag({over}: uPlot): TemplateResult | typeof nothing {
    const {from, to} = this.#drag ?? {};
    if (from === undefined || to === undefined) return nothing;
    const [left, width] = [over.offsetLeft + Math.min(from, to), Math.abs(to - from)];
    return html`<div
      class="drag"
      .style=${`left: ${left}px; width: ${width}px; top: ${over.offsetTop}px; height: ${over.offsetHeight}px`}
    ></div>`;
  }

  protected override render(): TemplateResult {
    const {points, title, height} = this.chart;
    const point = this.#visiblePoints.find(({frame}) => frame === this.#frame);
    const spoken = point ?? points[0];
    return html`<div
        class="plot"
        .style=${`height: ${height}px`}
        tabindex="0"
        role="slider"
        aria-label="${title}. Enter opens the frame"
        aria-valuemin=${points[0]?.frame ?? 0}
        aria-valuemax=${points.at(-1)?.frame ?? 0}
        aria-valuenow=${spoken?.frame ?? 0}
        aria-valuetext=${spoken ? `Frame ${spoken.frame}: ${this.#describe(spoken)}` : 'No frames'}
        @pointermove=${this.#move}
        @pointerdown=${this.#move}
        @pointerup=${this.#release}
        @pointercancel=${this.#release}
        @keydown=${this.#press}
        @pointerleave=${(event: PointerEvent) => event.pointerType !== 'touch' && this.#point(undefined)}
        @blur=${() => this.#point(undefined)}
        @focus=${() => this.#point(this.#frame ?? best(this.#visiblePoints, heightOf)?.frame)}
      ></div>
      ${point && this.#plot ? this.#renderCursor(point, this.#plot) : nothing}
      ${this.#plot ? this.#renderDrag(this.#plot) : nothing}
      ${this.#viewport.zoomed ? html`<button class="whole" @click=${this.#showWholeRun}>Whole run</button>` : nothing}`;
  }
}

define('gpulap-course', CourseElement);
