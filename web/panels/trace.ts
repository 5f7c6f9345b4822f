// <gpulap-trace>: one frame's spans, on the GPU's clock and the CPU's.
import {html, nothing, type TemplateResult} from 'lit';
import {live} from 'lit/directives/live.js';
import type {Entry} from './bars.js';
import type {Frame} from './data.js';
import {best, stylesWith} from './element.js';
import {count, counted, duration, label} from './format.js';
import {kindMark} from './kinds.js';
import {describeThinning} from './method.js';
import {firstChoice, isSampled, open, type Clock, type Opened} from './opened.js';
import {Panel, type PartView} from './panel.js';
import common from './panel.css';
import {
  columnsOf,
  counterFacts,
  cpuTime,
  describeGpuTime,
  spanFacts,
  tilesOf
} from './span-details.js';
import {Table} from './table.js';
import style from './trace.css';
import './track.js';
import type {Track} from './track.js';
import {card, empty, facts, missing, note, tiles} from './widgets.js';

export class TraceElement extends Panel {
  static override styles = stylesWith(common, style);
  #opened: Opened | undefined;
  /** The frame that was asked for. Until one is, live data moves the trace on. */
  #wanted: number | undefined;
  /** Until the user chooses, a calibrated device has one timeline. */
  #wantsCombined: boolean | undefined;
  #typing = false;
  #selected: Entry | undefined;
  #hovered: Entry | undefined;
  #spans = new Table<Entry>(this);

  /** Shows this frame, or the nearest that was kept, and stays on it. */
  showFrame(number: number): void {
    const view = this.view;
    this.#wanted = number;
    const frame = best(view?.timeline.frames ?? [], each => -Math.abs(each.number - number));
    if (view && frame) this.#open(frame, view);
    this.requestUpdate();
  }

  override focus(options?: FocusOptions): void {
    this.#numberField?.focus(options);
  }

  get #combined(): boolean {
    return this.#wantsCombined ?? this.#opened?.view.device?.calibrated ?? false;
  }

  get #numberField(): HTMLInputElement | null {
    return this.renderRoot.querySelector('input[type=number]');
  }

  protected override updated(): void {
    const field = this.#numberField;
    if (field && !this.#typing) field.value = String(this.#opened?.frame.number);
  }

  /** The selection passes to the like span of the new frame. */
  #open(frame: Frame, view: PartView): void {
    if (frame === this.#opened?.frame) return;
    const old = this.#selected;
    this.#opened = open(frame, view);
    const alike = this.#opened.entries.filter(
      ({name, kind}) => name === old?.name && kind === old.kind
    );
    this.#selected = best(alike, entry => -Math.abs(entry.index - (old?.index ?? 0)));
    this.#hovered = undefined;
  }

  protected override willUpdate(): void {
    const [view, opened] = [this.view, this.#opened];
    if (view && opened?.view === view) return;
    const sameRun =
      view && opened?.view.index === view.index && view.frames.seen >= opened.view.frames.seen;
    if (sameRun && view.timeline.window && (this.#wanted !== undefined || this.#hovered)) return;
    if (opened && !sameRun) this.#wanted = undefined;
    const frame = view && firstChoice(view);
    if (this.#wanted !== undefined) this.showFrame(this.#wanted);
    else if (view && frame) this.#open(frame, view);
    else this.#opened = undefined;
  }

  /** Whoever selects or zooms means to study this frame. */
  #hold = (): void => {
    if (this.#wanted !== undefined) return;
    this.#wanted = this.#opened?.frame.number;
    this.requestUpdate();
  };

  #select = this.act((entry: Entry | undefined) => {
    this.#selected = entry;
    if (entry) this.#hold();
  });

  #hover = this.act((entry: Entry | undefined) => (this.#hovered = entry));

  #renderToolbar(view: PartView, {frame}: Opened): TemplateResult {
    const frames = view.timeline.frames.filter(isSampled);
    const before = frames.filter(({number}) => number < frame.number);
    const step = (text: string, name: string, to: Frame | undefined): TemplateResult =>
      html`<button
        class="control"
        aria-label=${name}
        title=${name}
        aria-disabled=${!to}
        @click=${() => to && this.showFrame(to.number)}
      >
        ${text}
      </button>`;
    const typed = (event: Event): void => {
      const number = (event.target as HTMLInputElement).valueAsNumber;
      this.#typing = false;
      // A step of one must not come back to the same kept frame.
      const next =
        number === frame.number + 1
          ? frames.find(each => each.number >= number)
          : number === frame.number - 1
            ? before.at(-1)
            : undefined;
      this.showFrame(next?.number ?? (Number.isFinite(number) ? number : frame.number));
    };
    const slid = (event: Event): void =>
      this.showFrame(
        frames[(event.target as HTMLInputElement).valueAsNumber]?.number ?? frame.number
      );
    const follow = this.act(() => {
      this.#wanted = this.#wanted === undefined ? frame.number : undefined;
    });
    const combine = this.act(() => (this.#wantsCombined = !this.#combined));
    return html`<div class="toolbar">
      ${step('‹', 'Previous frame', before.at(-1))}
      <label class="toolbar"
        >${view.imported_from ? 'Piece' : 'Frame'}
        <input
          type="number"
          min="0"
          @change=${typed}
          @input=${() => {
            this.#typing = true;
            this.#hold();
          }}
          @blur=${this.act(() => (this.#typing = false))}
      /></label>
      ${step(
        '›',
        'Next frame',
        frames.find(({number}) => number > frame.number)
      )}
      ${step(
        'Slowest',
        'Slowest frame',
        best(
          frames.filter(each => each.gpu_ns),
          each => each.gpu_ns ?? 0
        )
      )}
      <input
        type="range"
        aria-label="Kept frames"
        aria-valuetext="Frame ${frame.number}"
        min="0"
        max=${Math.max(frames.length - 1, 0)}
        .value=${live(String(before.length))}
        @input=${slid}
      />
      ${
        view.timeline.window
          ? html`<label class="check"
              ><input
                type="checkbox"
                .checked=${live(this.#wanted === undefined)}
                @change=${follow}
              />Follow the latest</label
            >`
          : nothing
      }
      ${
        frame.alignment
          ? html`<label class="check"
              ><input type="checkbox" .checked=${this.#combined} @change=${combine} />Combined
              timeline (estimated)</label
            >`
          : nothing
      }
    </div>`;
  }

  #renderTrack({view, frame, lanes, viewports}: Opened, clock: Clock): TemplateResult {
    const title = clock.toUpperCase();
    const alignment = this.#combined ? frame.alignment : undefined;
    const {gpu_origin_at: shift = 0, uncertainty_ns: uncertainty = 0} =
      (clock === 'gpu' && alignment) || {};
    const viewport = viewports[alignment ? 'combined' : clock];
    if (!lanes[clock].rows.length)
      return html`<header>
        <h2>${title}</h2>
        <span class="aside"
          >${missing(clock === 'gpu' ? view.why(frame.reason) : 'no span has a CPU time')}</span
        >
      </header>`;
    viewport.addEventListener('change', this.#hold);
    const track: Track = {
      title,
      viewport,
      shift,
      uncertainty,
      lanes: lanes[clock],
      time: entry => (clock === 'gpu' ? describeGpuTime(entry, view) : cpuTime(entry, view))
    };
    const fenced = frame.detail === 'fence';
    const origin =
      clock === 'cpu'
        ? 'its own clock, from the frame’s start'
        : !alignment
          ? `${fenced ? 'ranges, hatched where unsure' : 'its own clock'}, from the first work`
          : uncertainty
            ? `estimated place on the CPU’s clock, ± ${duration(uncertainty)}`
            : 'estimated ranges on the CPU’s clock';
    const zoom = (text: string, name: string, act: () => void): TemplateResult =>
      html`<button class="control" aria-label="${name}, ${title}" title=${name} @click=${act}>
        ${text}
      </button>`;
    return html`<header>
        <h2>${title}</h2>
        <span class="aside">${origin}</span>
        <span class="zoom"
          >${zoom('−', 'Zoom out', () => viewport.zoom(0.5))}${zoom('+', 'Zoom in', () => viewport.zoom(2))}${zoom('Fit', 'Fit', () => viewport.fit())}</span
        >
      </header>
      <gpulap-track
        .track=${track}
        .selected=${this.#selected}
        .hovered=${this.#hovered}
        .theme=${this.theme}
        @choose=${(event: CustomEvent<Entry | null>) => this.#select(event.detail ?? undefined)}
        @hover=${(event: CustomEvent<Entry | null>) => this.#hover(event.detail ?? undefined)}
      ></gpulap-track>`;
  }

  #renderNotes(view: PartView, {frame}: Opened): unknown {
    const notes = [
      this.#wanted !== undefined &&
        this.#wanted !== frame.number &&
        `Frame ${this.#wanted} was not kept, so this is the nearest that was.`,
      frame.tail && !view.imported_from && 'This is what followed the last frame.',
      frame.spans_left_out &&
        `Only the frame’s first ${count(frame.spans.length)} spans are here. Its figures count the other ${count(frame.spans_left_out)} too.`,
      describeThinning(view)
    ].filter(Boolean);
    return notes.length ? note(notes.join(' ')) : nothing;
  }

  #renderDetails({view, frame}: Opened): TemplateResult {
    const entry = this.#hovered ?? this.#selected;
    return html`<div class="details" role="group" aria-label="Details" tabindex="0">
      ${
        entry
          ? card(label(entry.name), facts(spanFacts(entry, view)))
          : card(counted(frame.spans.length, 'span'), [
              note('Point at a span, or move to it with the keyboard, for its details.'),
              facts(counterFacts(frame))
            ])
      }
    </div>`;
  }

  #selectRow = (entry: Entry): void => {
    const {frame, lanes, viewports} = this.#opened ?? {};
    for (const clock of ['gpu', 'cpu'] as const) {
      const bar = lanes?.[clock].barOf.get(entry);
      const combined = this.#combined && frame?.alignment;
      const shift = combined && clock === 'gpu' ? combined.gpu_origin_at : 0;
      if (bar) viewports?.[combined ? 'combined' : clock].reveal(bar.from + shift, bar.to + shift);
    }
    this.#hovered = undefined;
    this.#select(entry);
  };

  protected renderPart(view: PartView): TemplateResult {
    const opened = this.#opened;
    if (!opened)
      return html`<div class="card">
        ${empty(view.timeline.window ? 'No frame has arrived yet.' : 'There are no frames to trace.')}
      </div>`;
    const kinds = [...new Set(opened.entries.map(entry => entry.kind))];
    return html`${this.#renderToolbar(view, opened)}${this.#renderNotes(view, opened)}
      ${opened.frame.tail ? nothing : tiles(tilesOf(opened))}
      <section class="card tracks">
        ${this.#renderTrack(opened, 'gpu')}${this.#renderTrack(opened, 'cpu')}
        <footer class="aside">
          ${kinds.map(kind => html`<span>${kindMark(kind)}${kind}</span>`)}
          ${[...new Set(opened.lanes.gpu.marks.map(mark => mark.kind))].map(kind => html`<span><i class=${kind}></i>${kind}</span>`)}
          <span class="end"
            >Scroll or <kbd>+</kbd> <kbd>−</kbd> to zoom, drag or <kbd>A</kbd> <kbd>D</kbd> to pan,
            arrows to move between spans</span
          >
        </footer>
      </section>
      <div class="columns">
        ${this.#renderDetails(opened)}
        ${this.#spans.render({
          title: 'Spans',
          noun: 'spans',
          rows: opened.entries,
          columns: columnsOf(opened.view),
          selected: this.#selected,
          select: this.#selectRow,
          hover: this.#hover
        })}
      </div>`;
  }
}
