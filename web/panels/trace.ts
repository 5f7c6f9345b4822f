// <gpulap-trace>: one frame's spans, on the GPU's clock and the CPU's.
import {html, nothing, type LitElement, type PropertyValues, type TemplateResult} from 'lit';
import {guard} from 'lit/directives/guard.js';
import {live} from 'lit/directives/live.js';
import {explainAbsence} from './absence.js';
import type {Entry} from './bars.js';
import {stylesWith} from './element.js';
import {count, counted, duration, label} from './format.js';
import './frame-picker.js';
import {FrameSource, continues, isSampled} from './frame-source.js';
import {kindMark} from './kinds.js';
import {describeThinning} from './method.js';
import {NARROWEST_NS, open, type Clock, type Opened} from './opened.js';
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
import type {ViewState} from './state.js';
import {Table} from './table.js';
import style from './trace.css';
import './track.js';
import type {Track} from './track.js';
import {Viewport} from './viewport.js';
import {card, empty, facts, missing, note, tiles} from './widgets.js';

const clocks = ['gpu', 'cpu'] as const;

export class TraceElement extends Panel {
  static override styles = stylesWith(common, style);
  #source = new FrameSource();
  #opened: Opened | undefined;
  /** The data and the frame number by which `#opened` was chosen. */
  #chosenFor: {view?: PartView; frame?: number} = {};
  #hovered: Entry | undefined;
  /** The tracks that showed the selection before a step to another frame, and must again. */
  #following: Clock[] = [];
  #justSelected = false;
  /** Counts the table's own changes, since a pan or a hover must not sort its rows again. */
  #tableChanges = 0;
  #spans = new Table<Entry>({
    requestUpdate: () => {
      this.#tableChanges++;
      this.requestUpdate();
    }
  });

  /** Shows this frame, or the nearest that was kept, and stays on it. */
  showFrame(number: number): void {
    this.#following = clocks.filter(clock => {
      const place = this.#placeOf(this.#selected, clock);
      return place?.viewport.shows(place.from, place.to);
    });
    this.change({frame: number});
  }

  override focus(options?: FocusOptions): void {
    this.renderRoot.querySelector<HTMLElement>('input[type=number]')?.focus(options);
  }

  get #selected(): Entry | undefined {
    return this.#opened?.byKey.get(this.state.span ?? '');
  }

  get #combined(): boolean {
    return this.state.combined ?? this.#opened?.view.device?.calibrated ?? false;
  }

  protected override willUpdate(): void {
    const [view, before] = [this.view, this.#chosenFor];
    let wanted = this.state.frame;
    if (view === before.view && wanted === before.frame) return;
    if (view && before.view?.timeline.window && wanted === before.frame) {
      const sameRun = continues(before.view, view);
      // Live data must not move a span from under the pointer.
      if (sameRun && this.#hovered && wanted === undefined) return;
      if (!sameRun && wanted !== undefined) this.change({frame: (wanted = undefined)});
    }
    this.#chosenFor = {view, frame: wanted};
    const kept = view && this.#source.choose(view, wanted);
    if (kept?.frame === this.#opened?.frame) return;
    this.#opened = kept && open(kept);
    this.#hovered = undefined;
  }

  protected override updated(changed: PropertyValues<this>): void {
    if (!changed.has('state')) return;
    this.#reveal(this.#selected, this.#following.splice(0));
    if (this.#justSelected) void this.#scrollToSelection();
    this.#justSelected = false;
  }

  /** Brings the focused bar or row into the window, and out from under the details. */
  async #scrollToSelection(): Promise<void> {
    const track = this.renderRoot.querySelector<LitElement>('gpulap-track:focus-within');
    await track?.updateComplete;
    const target =
      track?.renderRoot.querySelector('[role=option]') ??
      this.renderRoot.querySelector('tbody :focus');
    const details = this.renderRoot.querySelector('.details');
    if (!target || !details) return;
    target.scrollIntoView({block: 'nearest'});
    const [own, cover] = [target.getBoundingClientRect(), details.getBoundingClientRect()];
    if (own.right > cover.left && own.bottom > cover.top) target.scrollIntoView({block: 'center'});
  }

  /** Whoever selects or zooms means to study this frame, so live data stops moving the trace on. */
  #study(change: ViewState = {}): void {
    const held = this.#opened?.view.timeline.window ? this.#opened.frame.number : undefined;
    this.change({frame: this.state.frame ?? held, ...change});
  }

  #trackOf({view, frame, lanes, extents}: Opened, clock: Clock): Track {
    const alignment = this.#combined ? frame.alignment : undefined;
    const {gpu_origin_at: shift = 0, uncertainty_ns: uncertainty = 0} =
      (clock === 'gpu' && alignment) || {};
    const timeline = alignment ? 'combined' : clock;
    const member = `${timeline}Zoom` as const;
    return {
      title: clock.toUpperCase(),
      viewport: new Viewport({
        extent: extents[timeline],
        narrowest: NARROWEST_NS,
        zoom: this.state[member],
        change: zoom => this.#study({[member]: zoom})
      }),
      shift,
      uncertainty,
      lanes: lanes[clock],
      time: entry => (clock === 'gpu' ? describeGpuTime(entry, view) : cpuTime(entry, view))
    };
  }

  /** Where the entry's bar is on that track's ruler, if it has one. */
  #placeOf(
    entry: Entry | undefined,
    clock: Clock
  ): {viewport: Viewport; from: number; to: number} | undefined {
    const bar = entry && this.#opened?.lanes[clock].barOf.get(entry);
    if (!bar || !this.#opened) return undefined;
    const {viewport, shift} = this.#trackOf(this.#opened, clock);
    return {viewport, from: bar.from + shift, to: bar.to + shift};
  }

  #reveal(entry: Entry | undefined, tracks: readonly Clock[]): void {
    const places = tracks.flatMap(clock => this.#placeOf(entry, clock) ?? []);
    // A combined timeline may have no room for both of the entry's bars.
    const shared = this.#combined && this.#opened?.frame.alignment;
    for (const {viewport, from, to} of shared ? places.slice(0, 1) : places)
      viewport.reveal(from, to);
  }

  #select(entry: Entry | undefined): void {
    this.#hovered = undefined;
    this.#justSelected = entry !== undefined;
    if (entry) this.#study({span: entry.spanKey});
    else this.change({span: undefined});
  }

  #selectRow = (entry: Entry): void => {
    this.#reveal(entry, clocks);
    this.#select(entry);
  };

  #hover = (entry: Entry | undefined): void => {
    if (entry === this.#hovered) return;
    this.#hovered = entry;
    this.requestUpdate();
  };

  #passOf(entry: Entry | undefined): string | undefined {
    return this.#opened?.view.scopes[entry?.span.scope ?? -1]?.key;
  }

  #clear(): void {
    // The buttons among the details go with the selection.
    const details = this.renderRoot.querySelector<HTMLElement>('.details');
    if (details?.matches(':focus-within')) details.focus({preventScroll: true});
    this.#select(undefined);
  }

  #press(event: KeyboardEvent): void {
    if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey)
      return;
    const pass = this.#passOf(this.#selected);
    if (event.key === 'Escape' && this.state.span !== undefined) this.#clear();
    else if (event.key === 'p' && pass) this.change({pass});
    else return;
    event.preventDefault();
  }

  #renderToolbar(view: PartView, {frame}: Opened): TemplateResult {
    const following = this.state.frame === undefined;
    const check = (text: string, checked: boolean, change: ViewState): TemplateResult =>
      html`<label class="check"
        ><input
          type="checkbox"
          .checked=${live(checked)}
          @change=${() => this.change(change)}
        />${text}</label
      >`;
    return html`<div class="toolbar">
      <gpulap-frame-picker
        .frames=${this.#source.steps}
        .number=${frame.number}
        .noun=${view.imported_from ? 'Piece' : 'Frame'}
        @choose=${(event: CustomEvent<number>) => this.showFrame(event.detail)}
        @typing=${() => this.#study()}
      ></gpulap-frame-picker>
      ${view.timeline.window ? check('Follow the latest', following, {frame: following ? frame.number : undefined}) : nothing}
      ${frame.alignment ? check('Combined timeline (estimated)', this.#combined, {combined: !this.#combined}) : nothing}
    </div>`;
  }

  #renderTrack(opened: Opened, clock: Clock): TemplateResult {
    const {view, frame} = opened;
    const track = this.#trackOf(opened, clock);
    const {title, viewport, uncertainty} = track;
    if (!track.lanes.rows.length)
      return html`<header>
        <h2>${title}</h2>
        <span class="aside"
          >${missing(clock === 'gpu' ? view.why(frame.reason) : 'no span has a CPU time')}</span
        >
      </header>`;
    const fenced = frame.detail === 'fence';
    const origin =
      clock === 'cpu'
        ? 'its own clock, from the frame’s start'
        : !(this.#combined && frame.alignment)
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
    const wanted = this.#chosenFor.frame ?? frame.number;
    const notes = [
      wanted !== frame.number &&
        `${explainAbsence(view, wanted)} This is the nearest one in the trace.`,
      !isSampled(frame) &&
        `Frame ${frame.number} was left out by sampling, so its passes are not here.`,
      frame.tail && !view.imported_from && 'This work came after the last frame.',
      frame.spans_left_out &&
        `Only the frame’s first ${count(frame.spans.length)} spans are here. The frame’s figures include the other ${count(frame.spans_left_out)} too.`,
      describeThinning(view)
    ].filter(Boolean);
    return notes.length ? note(notes.join(' ')) : nothing;
  }

  #renderDetails({view, frame}: Opened): TemplateResult {
    const selected = this.#selected;
    const entry = this.#hovered ?? selected;
    const pass = this.#passOf(selected);
    const button = (text: string, title: string, act: () => void): TemplateResult =>
      html`<button class="control" title=${title} @click=${act}>${text}</button>`;
    const hasSelection = this.state.span !== undefined;
    const actions =
      hasSelection && entry === selected
        ? html`<span class="actions"
            >${pass ? button('Open pass', 'Open this pass over the whole run (P)', () => this.change({pass})) : nothing}${button('Clear', 'Clear the selection (Esc)', () => this.#clear())}</span
          >`
        : nothing;
    const hint = hasSelection
      ? 'The selected span is not in this frame.'
      : 'Point at a span, or move to it with the keyboard, for its details.';
    return html`<div class="details" role="group" aria-label="Details" tabindex="0">
      ${
        entry
          ? card(label(entry.name), facts(spanFacts(entry, view)), actions)
          : card(
              counted(frame.spans.length, 'span'),
              [note(hint), facts(counterFacts(frame))],
              actions
            )
      }
    </div>`;
  }

  #renderTable({view, entries}: Opened): TemplateResult {
    return this.#spans.render({
      title: 'Spans',
      noun: 'spans',
      rows: entries,
      columns: columnsOf(view),
      selected: this.#selected,
      select: this.#selectRow,
      open: entry => this.change({pass: this.#passOf(entry)}),
      opens: entry => this.#passOf(entry) !== undefined,
      hover: this.#hover
    });
  }

  /** All of it is about one frame, so none of it is a piece that may wait. */
  protected renderPart(view: PartView): TemplateResult {
    const opened = this.#opened;
    if (!opened)
      return html`<div class="card">
        ${empty(view.timeline.window ? 'No frame has arrived yet.' : 'There are no frames to trace.')}
      </div>`;
    const marks = new Set(opened.lanes.gpu.marks.map(mark => mark.kind));
    return html`${this.#renderToolbar(view, opened)}${this.#renderNotes(view, opened)}
      ${opened.frame.tail ? nothing : tiles(tilesOf(opened))}
      <div class="frame ${this.#selected ? 'selecting' : ''}" @keydown=${this.#press}>
        <section class="card tracks">
          ${clocks.map(clock => this.#renderTrack(opened, clock))}
          <footer class="aside">
            ${opened.kinds.map(kind => html`<span>${kindMark(kind)}${kind}</span>`)}
            ${[...marks].map(kind => html`<span><i class=${kind}></i>${kind}</span>`)}
            <span class="end"
              >Scroll or <kbd>+</kbd> <kbd>−</kbd> to zoom, drag or <kbd>A</kbd> <kbd>D</kbd> to
              pan, arrows to move between spans</span
            >
          </footer>
        </section>
        ${this.#renderDetails(opened)}
        ${guard([opened, this.#selected, this.#tableChanges], () => this.#renderTable(opened))}
      </div>`;
  }
}
