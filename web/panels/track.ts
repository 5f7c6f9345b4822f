// <gpulap-track>: one clock's spans on a canvas, which the pointer and the keyboard can explore.
import {html, nothing, type PropertyDeclarations, type TemplateResult} from 'lit';
import type {Bar, Entry, Lanes} from './bars.js';
import {Painted, best, clamp, define, stylesWith} from './element.js';
import {label} from './format.js';
import {ROW, paint, pixelOf, rowTop, type Scene} from './paint.js';
import style from './track.css';
import type {Viewport} from './viewport.js';

export interface Track {
  title: string;
  lanes: Lanes;
  viewport: Viewport;
  shift: number;
  uncertainty: number;
  time(entry: Entry): string;
}

/** Pixels by which a pointer may miss a bar, or move in a click. */
const SLACK = 4;

const distance = (bar: Bar, ns: number): number => Math.max(bar.from - ns, ns - bar.to, 0);

/** It sends `hover` and `choose`, each with an entry or null. */
class TrackElement extends Painted {
  static override styles = stylesWith(style);
  static override shadowRootOptions: ShadowRootInit = {mode: 'open', delegatesFocus: true};
  static override properties: PropertyDeclarations = {
    track: {attribute: false},
    selected: {attribute: false},
    hovered: {attribute: false}
  };
  declare track: Track;
  declare selected: Entry | undefined;
  declare hovered: Entry | undefined;
  #pointerX: number | undefined;
  #drag: {x: number; moved: boolean} | undefined;
  #pressing = false;

  #barOf(entry: Entry | undefined): Bar | undefined {
    return entry && this.track.lanes.barOf.get(entry);
  }

  #send(type: 'hover' | 'choose', bar: Bar | undefined): void {
    this.dispatchEvent(new CustomEvent(type, {detail: bar?.entry}));
  }

  #barAt({offsetX, offsetY}: MouseEvent): Bar | undefined {
    const {lanes, viewport, shift} = this.track;
    const nsPerPixel = viewport.length / this.width;
    const ns = viewport.from + offsetX * nsPerPixel - shift;
    const bar = best(
      lanes.rows[Math.floor((offsetY - rowTop(0)) / ROW)] ?? [],
      each => -distance(each, ns)
    );
    return bar && distance(bar, ns) <= SLACK * nsPerPixel ? bar : undefined;
  }

  #down(event: PointerEvent): void {
    if (event.button !== 0) return;
    (event.target as Element).setPointerCapture(event.pointerId);
    this.#drag = {x: event.clientX, moved: false};
    this.#pressing = true;
  }

  #move(event: PointerEvent): void {
    const drag = this.#drag;
    if (drag && (drag.moved || Math.abs(event.clientX - drag.x) > SLACK)) {
      this.track.viewport.pan((drag.x - event.clientX) / this.width);
      this.#drag = {x: event.clientX, moved: true};
      this.#pointerX = undefined;
      return;
    }
    const bar = this.#barAt(event);
    this.#pointerX = event.offsetX;
    if (bar?.entry !== this.hovered) this.#send('hover', bar);
    this.requestUpdate();
  }

  #up(event: PointerEvent): void {
    if (this.#drag && !this.#drag.moved && event.type === 'pointerup')
      this.#send('choose', this.#barAt(event));
    this.#drag = undefined;
  }

  #leave(): void {
    this.#pointerX = undefined;
    this.#send('hover', undefined);
  }

  #wheel(event: WheelEvent): void {
    const {viewport} = this.track;
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))
      viewport.pan((scale * (event.deltaX || event.deltaY)) / this.width);
    else if (viewport.zoomed || event.deltaY < 0 || event.ctrlKey)
      viewport.zoom(
        2 ** clamp((-scale * event.deltaY) / (event.ctrlKey ? 60 : 240), -1, 1),
        event.offsetX / this.width
      );
    else return; // With all in view, the page scrolls.
    event.preventDefault();
  }

  #zoomTo(bar: Bar | undefined): void {
    const {viewport, shift} = this.track;
    if (bar) viewport.zoomTo(bar.from + shift, bar.to + shift);
    else viewport.fit();
  }

  #go(bar: Bar | undefined): void {
    if (!bar) return;
    this.track.viewport.reveal(bar.from + this.track.shift, bar.to + this.track.shift);
    this.#leave();
    this.#send('choose', bar);
  }

  #press(event: KeyboardEvent): void {
    const {
      lanes: {rows},
      viewport,
      shift
    } = this.track;
    const chosen = this.#barOf(this.selected);
    const bar = chosen ?? rows[0]?.[0];
    if (!bar || event.ctrlKey || event.metaKey || event.altKey) return;
    const row = rows[bar.row] ?? [];
    const about = clamp(((bar.from + bar.to) / 2 + shift - viewport.from) / viewport.length, 0, 1);
    const along = (step: number): void =>
      event.shiftKey ? viewport.pan(step / 5) : this.#go(chosen ? row[row.indexOf(bar) + step] : bar);
    const across = (step: number): void =>
      this.#go(
        best(
          chosen ? (rows[bar.row + step] ?? []) : [bar],
          each => -distance(each, bar.from + Math.min(1, bar.to - bar.from))
        )
      );
    const actions: [keys: string[], act: () => void][] = [
      [['ArrowLeft'], () => along(-1)],
      [['ArrowRight'], () => along(1)],
      [['ArrowUp'], () => across(-1)],
      [['ArrowDown'], () => across(1)],
      [['Home'], () => this.#go(row[0])],
      [['End'], () => this.#go(row.at(-1))],
      [['+', '=', 'w'], () => viewport.zoom(1.5, about)],
      [['-', 's'], () => viewport.zoom(1 / 1.5, about)],
      [['a'], () => viewport.pan(-0.2)],
      [['d'], () => viewport.pan(0.2)],
      [['Enter', 'f'], () => this.#zoomTo(bar)],
      // Esc first clears the selection, which the trace does.
      [this.selected || !viewport.zoomed ? ['0'] : ['0', 'Escape'], () => viewport.fit()]
    ];
    const action = actions.find(([keys]) => keys.includes(event.key));
    if (!action) return;
    event.preventDefault();
    action[1]();
  }

  /** The keyboard needs a span to start from. A pointer chooses its own. */
  #focus(): void {
    if (!this.#pressing && !this.selected) this.#go(this.track.lanes.rows[0]?.[0]);
  }

  get #scene(): Scene {
    const {
      lanes,
      viewport: {from, length},
      shift,
      uncertainty
    } = this.track;
    const height = rowTop(lanes.rows.length) + (uncertainty ? 20 : 4);
    const emphasised = [this.#barOf(this.selected), this.#barOf(this.hovered)];
    return {
      lanes,
      from,
      length,
      shift,
      uncertainty,
      height,
      emphasised,
      time: this.track.time,
      width: this.width,
      palette: this.palette
    };
  }

  protected override updated(): void {
    const canvas = this.renderRoot.querySelector('canvas');
    const pen = canvas?.getContext('2d');
    if (!canvas || !pen || !this.width || !this.isConnected) return;
    const scene = this.#scene;
    const [width, height] = [
      Math.round(scene.width * devicePixelRatio),
      Math.round(scene.height * devicePixelRatio)
    ];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    canvas.style.height = `${scene.height}px`;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    paint(pen, scene);
  }

  #renderTip(bar: Bar, x: number): TemplateResult {
    const side = x > this.width / 2 ? `right: ${this.width - x + 10}px` : `left: ${x + 10}px`;
    return html`<div
      class="tip"
      aria-hidden="true"
      .style=${`${side}; top: ${rowTop(bar.row + 1) + 2}px`}
    >
      <b>${label(bar.entry.name)}</b>${this.track.time(bar.entry)}
    </div>`;
  }

  protected override render(): TemplateResult {
    const {title, lanes, viewport, shift} = this.track;
    const hovered = this.#barOf(this.hovered);
    // One element stands for whichever bar is current, so that assistive tools can read and find it.
    const current = this.#barOf(this.selected) ?? lanes.rows[0]?.[0];
    const [left = 0, right = 0] = [current?.from ?? 0, current?.to ?? 0].map(ns =>
      clamp(
        pixelOf({from: viewport.from, length: viewport.length, shift, width: this.width}, ns),
        0,
        this.width - 1
      )
    );
    const id = `span-${current?.entry.index}`;
    return html`<div
        role="listbox"
        tabindex="0"
        aria-label="${title} spans"
        aria-activedescendant=${id}
        @keydown=${this.#press}
        @focus=${this.#focus}
        @blur=${() => (this.#pressing = false)}
      >
        <canvas
          aria-hidden="true"
          @pointerdown=${this.#down}
          @pointermove=${this.#move}
          @pointerup=${this.#up}
          @pointercancel=${this.#up}
          @pointerleave=${this.#leave}
          @wheel=${this.#wheel}
          @dblclick=${(event: MouseEvent) => this.#zoomTo(this.#barAt(event))}
        ></canvas>
        ${
          current
            ? html`<div
                role="option"
                id=${id}
                aria-selected=${current.entry === this.selected}
                aria-label="${label(current.entry.name)}, ${current.entry.kind}, ${this.track.time(current.entry)}"
                .style=${`left: ${left}px; width: ${Math.max(right - left, 1)}px; top: ${rowTop(current.row)}px; height: ${ROW - 2}px`}
              ></div>`
            : nothing
        }
      </div>
      ${hovered && this.#pointerX !== undefined ? this.#renderTip(hovered, this.#pointerX) : nothing}`;
  }
}

define('gpulap-track', TrackElement);
