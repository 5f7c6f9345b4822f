// <gpulap-live>: a small display that expands to the panels, and the refresh that feeds both.
import {LitElement, html, nothing, type PropertyDeclarations, type TemplateResult} from 'lit';
import type {PanelData} from '../../../panels/data.js';
import {define, stylesWith} from '../../../panels/element.js';
import {firstChoice} from '../../../panels/frame-source.js';
import common from '../../../panels/panel.css';
import {viewOf} from '../../../panels/panel.js';
import {changeView, type ViewState} from '../../../panels/state.js';
import style from './display.css';
import type {Condition, Feed, Glance, GlancePass} from './feed.js';
import {rateText, renderFrameTime, renderGlance, warningsOf} from './glance.js';
import {drag, nudge, putInPlace} from './place.js';

const REFRESH_MS = 500;
/** The panels take far longer to draw, and to read. */
const EXPANDED_REFRESH_MS = 1000;
const LONGEST_WAIT_MS = 100;

const CONDITIONS = {running: '', idle: 'No new frames', lost: 'Device lost'};

const ICONS = {
  grip: 'M6 4h0M10 4h0M6 8h0M10 8h0M6 12h0M10 12h0',
  pause: 'M6 4v8M10 4v8',
  resume: 'M5.5 4v8l6.5-4z',
  expand: 'M9 3.5h3.5V7M7 12.5H3.5V9',
  collapse: 'M4 8h8'
};

/** Resolves in the time that the page has left after a frame. Safari cannot tell when that is. */
const spareTime = (): Promise<unknown> =>
  new Promise(resolve =>
    'requestIdleCallback' in globalThis
      ? requestIdleCallback(resolve, {timeout: LONGEST_WAIT_MS})
      : setTimeout(resolve)
  );

const causeOf = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error)).replace('gpulap: ', '');

const icon = (name: keyof typeof ICONS): TemplateResult =>
  html`<svg viewBox="0 0 16 16" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

export class DisplayElement extends LitElement {
  static override styles = stylesWith(common, style);
  static override properties: PropertyDeclarations = {floating: {type: Boolean, reflect: true}};
  /** It is over the page. Otherwise it fills an element of the page's, and is always expanded. */
  declare floating: boolean | undefined;
  readonly panels = document.createElement('gpulap-panels');
  #wantsPanels = false;
  #shown: {glance: Glance; part: number; condition: Condition} | undefined;
  /** The data of the pause, while there is one. */
  #held: PanelData | undefined;
  /** The feed's `loggedBytes` when the panels last got its data. */
  #panelsBytes = -1;
  #problem = '';

  constructor(
    private readonly feed: Feed,
    private readonly save: (name: string) => Promise<void>
  ) {
    super();
    this.panels.addEventListener('gpulap-view', ({detail}) => this.#takeView(detail));
  }

  get #expanded(): boolean {
    return this.#wantsPanels || !this.floating;
  }

  /** Refreshes until the signal aborts. It resolves after the first refresh. */
  async start(signal: AbortSignal): Promise<void> {
    try {
      await this.#refresh();
    } catch (error) {
      this.#shown = undefined;
      this.#problem = `The live figures have stopped: ${causeOf(error)}.`;
      return this.requestUpdate();
    }
    const goOn = (): unknown => signal.aborted || this.start(signal);
    setTimeout(() => void spareTime().then(goOn), this.#expanded ? EXPANDED_REFRESH_MS : REFRESH_MS);
  }

  /** Puts it above all else in the top layer, where no transform or z-index of the page's counts. */
  raise(): void {
    this.popover = null;
    this.style.cssText = '';
    if (!this.floating || !this.isConnected) return;
    this.popover = 'manual';
    putInPlace(this);
    this.showPopover();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.raise();
  }

  protected override updated(changed: Map<PropertyKey, unknown>): void {
    if (changed.has('floating')) this.raise();
  }

  /** Each step that takes a while has a task of its own, so that the page's frames fit between. */
  async #refresh(): Promise<void> {
    const {feed, panels} = this;
    await feed.catchUp();
    if (this.#held) {
      const held = feed.addLaterFrames(this.#held);
      if (held !== this.#held) panels.data = this.#held = held;
      return;
    }
    feed.follow();
    if (document.hidden && this.#shown) return;
    this.#takeGlance();
    const bytes = feed.loggedBytes;
    await this.updateComplete;
    if (bytes === this.#panelsBytes || !panels.checkVisibility()) return;
    await spareTime();
    if (this.#held) return;
    const [json, before] = [feed.write(), panels.data];
    await spareTime();
    if (this.#held) return;
    const data = feed.read(json);
    await spareTime();
    // The reader has paused meanwhile, or the panels got newer data.
    if (panels.data !== before) return;
    panels.data = data;
    this.#panelsBytes = bytes;
  }

  /** For when the reader would otherwise wait for the next refresh. */
  #showAtOnce(): void {
    this.requestUpdate();
    if (this.#held) return;
    this.#takeGlance();
    if (this.#expanded && this.#shown) this.panels.data = this.feed.read(this.feed.write());
  }

  #takeGlance(): void {
    const {part, condition} = this.feed;
    const glance = this.feed.glance();
    if (glance && part !== undefined && condition) {
      if (part !== this.#shown?.part) this.panels.partIndex = part;
      this.#shown = {glance, part, condition};
    }
    this.requestUpdate();
  }

  /** Whoever chooses a frame, or zooms to some, means to study them. */
  #takeView(change: ViewState): void {
    if (change.part !== undefined) this.feed.part = change.part;
    if (change.frame !== undefined || change.frames) this.#pause();
    else if ('frame' in change) this.#resume();
  }

  #pause(): void {
    if (this.#held || !this.#shown) return;
    this.#takeGlance();
    this.panels.data = this.#held = this.feed.pause();
    const view = viewOf(this.#held, this.#shown.part);
    const frame = this.panels.state.frame ?? (view && firstChoice(view)?.number);
    if (frame !== undefined) changeView(this.panels, {frame});
  }

  #resume(): void {
    if (!this.#held) return;
    this.#held = undefined;
    this.feed.resume();
    changeView(this.panels, {frame: undefined, frames: undefined});
    this.#showAtOnce();
  }

  #expand(wanted: boolean): void {
    this.#wantsPanels = wanted;
    this.#showAtOnce();
  }

  #openPass({scope}: GlancePass, part: number): void {
    this.#expand(true);
    const {data} = this.panels;
    changeView(this.panels, {part, pass: data && viewOf(data, part)?.scopes[scope]?.key});
  }

  async #saveAs(name: string): Promise<void> {
    this.#problem = await this.save(name).then(
      () => '',
      (error: unknown) => `Nothing was saved: ${causeOf(error)}.`
    );
    this.requestUpdate();
  }

  #press(event: PointerEvent): void {
    const control = (event.target as Element).closest('button:not(.grip), .panels');
    if (this.floating && event.button === 0 && !control) drag(this, event);
  }

  #renderStatus(): TemplateResult | typeof nothing {
    if (!this.#shown) return nothing;
    const {glance, condition} = this.#shown;
    const status = this.#held ? 'Paused' : CONDITIONS[condition];
    const warnings = this.#expanded ? '' : warningsOf(glance);
    return html`${
        warnings
          ? html`<span class="warning" role="img" aria-label=${warnings} title=${warnings}>!</span>`
          : nothing
      }<span class="status" role="status" title=${status}>${status}</span>${
        status ? nothing : html`<span class="rate">${rateText(glance)}</span>`
      }`;
  }

  #renderBar(): TemplateResult {
    const [shown, expanded, paused] = [this.#shown, this.#expanded, Boolean(this.#held)];
    const button = (name: string, kind: string, content: unknown, act: () => unknown): unknown =>
      html`<button class=${kind} aria-label=${name} title=${name} @click=${act}>${content}</button>`;
    const grip = html`<button
      class="icon grip"
      aria-label="Move with the arrow keys"
      title="Drag to move, or use the arrow keys"
      @keydown=${(event: KeyboardEvent) => nudge(this, event)}
    >
      ${icon('grip')}
    </button>`;
    const saves = html`<span class="saves"
      ><span aria-hidden="true">Save</span
      >${button('Save report', 'control', 'Report', () => this.#saveAs('gpulap.html'))}${button('Save recording', 'control', 'Recording', () => this.#saveAs('gpulap.json'))}</span
    >`;
    const pause = paused
      ? button('Resume', 'icon held', icon('resume'), () => this.#resume())
      : button('Pause', 'icon', icon('pause'), () => this.#pause());
    const size = expanded
      ? button('Collapse', 'icon size', icon('collapse'), () => this.#expand(false))
      : button('Expand', 'icon size', icon('expand'), () => this.#expand(true));
    return html`<div class="bar">
      ${this.floating ? grip : nothing}
      ${shown && !expanded ? renderFrameTime(shown.glance) : html`<p class="headline"><b>gpulap</b></p>`}
      ${this.#renderStatus()}${shown && expanded ? saves : nothing}${shown ? pause : nothing}
      ${this.floating && (shown || expanded) ? size : nothing}
    </div>`;
  }

  protected override render(): TemplateResult {
    const shown = this.#shown;
    const expanded = Boolean(shown) && this.#expanded;
    const message = this.#problem || (shown ? '' : this.feed.explainAbsence());
    const stale = shown && shown.condition !== 'running';
    return html`<section
      class="window ${expanded ? 'expanded' : 'small'} ${stale ? 'stale' : ''}"
      aria-label="gpulap"
      @pointerdown=${this.#press}
    >
      ${this.#renderBar()}${message ? html`<p class="why" role="status">${message}</p>` : nothing}
      ${
        shown && !expanded
          ? html`<div class="glance">
              ${renderGlance(shown.glance, pass => this.#openPass(pass, shown.part))}
            </div>`
          : nothing
      }
      <div class="panels" ?hidden=${!expanded}>${this.panels}</div>
    </section>`;
  }
}

define('gpulap-live', DisplayElement);
