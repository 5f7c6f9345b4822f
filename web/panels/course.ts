// <gpulap-course>: one figure of each frame, over the run. A click or Enter chooses a frame.
import {html, nothing, type PropertyDeclarations, type TemplateResult} from 'lit';
import uPlot from 'uplot';
import plotStyle from 'uplot/dist/uPlot.min.css';
import style from './course.css';
import type {Mean, Point} from './data.js';
import {Painted, best, clamp, define, faded, stylesWith} from './element.js';
import {count, tick, total} from './format.js';
import type {Range} from './state.js';
import {missing} from './widgets.js';

export interface Chart {
  title: string;
  colour: 'compute' | 'cpu';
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
  #drawn: Point[] | undefined;
  #zoomed = false;
  /** The frame under the pointer or the keyboard. */
  #frame: number | undefined;

  get #index(): number {
    return this.chart.points.findIndex(point => point.frame === this.#frame);
  }

  #point(frame: number | undefined): void {
    if (frame === this.#frame) return;
    this.#frame = frame;
    this.requestUpdate();
  }

  #aim(event: MouseEvent): void {
    const plot = this.#plot;
    if (!plot) return;
    const x = event.clientX - plot.over.getBoundingClientRect().left;
    const away = (point: Point): number => Math.abs(plot.valToPos(point.frame, 'x') - x);
    const near = this.chart.points.filter(point => away(point) <= REACH);
    const nearest = best(this.chart.points, point => -away(point));
    const tallest = best(near, heightOf);
    const standsOut = heightOf(tallest) - heightOf(nearest) > this.chart.ceiling / 20;
    this.#point((standsOut || near.length > REACH ? tallest : nearest)?.frame);
  }

  #choose(): void {
    if (this.#frame !== undefined)
      this.dispatchEvent(new CustomEvent('choose', {detail: this.#frame}));
  }

  #zoomOut(): void {
    this.#zoomed = false;
    this.#drawn = undefined;
    this.requestUpdate();
  }

  #press(event: KeyboardEvent): void {
    const {points} = this.chart;
    const [at, page] = [this.#index, Math.ceil(points.length / 20)];
    const moves: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowDown: at - 1,
      ArrowRight: at + 1,
      ArrowUp: at + 1,
      PageDown: at - page,
      PageUp: at + page,
      Home: 0,
      End: points.length - 1
    };
    const to = moves[event.key];
    if (to !== undefined) this.#point(points[clamp(to, 0, points.length - 1)]?.frame);
    else if (event.key === 'Enter' || event.key === ' ') this.#choose();
    else return;
    if (this.#zoomed) this.#zoomOut();
    event.preventDefault();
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
      else if (point.ns === undefined)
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
      cursor: {x: false, y: false, points: {show: false}, drag: {dist: 8}},
      scales: {
        x: {
          time: false,
          range: (_, from, to) => (from === to ? [from - 0.5, to + 0.5] : [from, to])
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
            marks.map(ns => tick(ns, step, this.chart.ceiling))
        }
      ],
      series: [
        {},
        {
          stroke: colour,
          fill: () => faded(colour(), 0.08),
          width: 1.5,
          points: {size: 4, space: 10, fill: colour}
        },
        bound,
        bound
      ],
      bands: [{series: [3, 2], fill: () => faded(colour(), 0.22)}],
      hooks: {
        draw: [
          plot => this.#markOutliers(plot),
          plot => this.chart.mean && this.#markMean(plot, this.chart.mean)
        ],
        setSelect: [
          () => {
            this.#zoomed = true;
            this.requestUpdate();
          }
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
    if (this.#drawn !== points) {
      const column = (key: 'ns' | 'low_ns' | 'high_ns'): (number | null)[] =>
        points.map(point => point[key] ?? null);
      plot.setData(
        [points.map(point => point.frame), column('ns'), column('low_ns'), column('high_ns')],
        !this.#zoomed
      );
      this.#drawn = points;
      if (this.#zoomed) plot.redraw();
    }
    if (this.paletteIsStale) plot.redraw(false, true);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#plot?.destroy();
    this.#plot = this.#drawn = undefined;
    this.#zoomed = false;
  }

  #describe(point: Point): string {
    return point.ns === undefined
      ? missing(this.chart.why(point.reason))
      : total(point.ns, point, this.chart.step);
  }

  #renderCursor(point: Point, plot: uPlot): TemplateResult {
    const x = plot.over.offsetLeft + plot.valToPos(point.frame, 'x');
    const y = plot.over.offsetTop + plot.valToPos(Math.min(point.ns ?? 0, this.chart.ceiling), 'y');
    const side = x > this.width / 2 ? `right: ${this.width - x + 10}px` : `left: ${x + 10}px`;
    return html`<div class="dot" .style=${`left: ${x}px; top: ${y}px`}></div>
      <div class="tip" aria-hidden="true" .style=${`${side}; top: 8px`}>
        <b>Frame ${point.frame}</b>${this.#describe(point)}
      </div>`;
  }

  protected override render(): TemplateResult {
    const {points, title, height} = this.chart;
    const point = points[this.#index];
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
        @pointermove=${this.#aim}
        @pointerdown=${this.#aim}
        @click=${this.#choose}
        @keydown=${this.#press}
        @pointerleave=${(event: PointerEvent) => event.pointerType !== 'touch' && this.#point(undefined)}
        @blur=${() => this.#point(undefined)}
        @focus=${() => this.#point(this.#frame ?? best(points, heightOf)?.frame)}
      ></div>
      ${point && this.#plot ? this.#renderCursor(point, this.#plot) : nothing}
      ${this.#zoomed ? html`<button class="whole" @click=${this.#zoomOut}>Whole run</button>` : nothing}`;
  }
}

define('gpulap-course', CourseElement);
