// A panel: its data, the reader's view of it, and the choice of part.
import {
  LitElement,
  html,
  nothing,
  type PropertyDeclarations,
  type PropertyValues,
  type TemplateResult
} from 'lit';
import type {
  Finding,
  Graph,
  Hitch,
  InPart,
  Kernel,
  PanelData,
  Part,
  PassCourse,
  Scope,
  Shader,
  Counter,
  Timeline
} from './data.js';
import {label} from './format.js';
import {piece} from './piece.js';
import {applyChange, changeView, keyMaker, type ViewState} from './state.js';
import {empty} from './widgets.js';

/** A scope, with what else the panels know of it. */
export interface Pass extends Scope {
  /** By which `ViewState.pass` names it. */
  key: string;
  /** Among its part's scopes. */
  index: number;
  /** The names of the scopes around it, outermost first. */
  group: string;
  course: PassCourse | null;
}

/** All that the data holds about one part. */
export interface PartView extends Part {
  index: number;
  timeline: Timeline;
  /** With parents as indices into this list. */
  scopes: Pass[];
  /** The index of the first of those among all parts' scopes, by which others refer to them. */
  firstScope: number;
  counters: Counter[];
  graphs: Graph[];
  findings: Finding[];
  hitches: Hitch[];
  kernels: Kernel[];
  /** Of all parts. */
  shaders: Shader[];
  /** The data does, in any of its parts. */
  holdsSource: boolean;
  why(reason: string | null | undefined): string;
}

/** `first` is the index of the first of these among all parts' scopes. */
function passesOf(scopes: Scope[], first: number, timeline: Timeline): Pass[] {
  const keyOf = keyMaker();
  const passes: Pass[] = [];
  for (const [index, scope] of scopes.entries()) {
    const parent = scope.parent === null ? null : scope.parent - first;
    const above = passes[parent ?? -1];
    const group = above?.group ? `${above.group} › ${above.name}` : (above?.name ?? '');
    const course = timeline.passes[index] ?? null;
    passes.push({...scope, parent, key: keyOf(scope, above?.key), index, group, course});
  }
  return passes;
}

export function viewOf(data: PanelData, index: number): PartView | undefined {
  const [part, timeline] = [data.parts[index], data.timelines[index]];
  const its = <Item extends InPart>(items: Item[]): Item[] =>
    items.filter(item => item.part === index);
  const first = data.scopes.findIndex(scope => scope.part === index);
  return (
    part &&
    timeline && {
      ...part,
      index,
      timeline,
      scopes: passesOf(its(data.scopes), first, timeline),
      firstScope: first,
      counters: its(data.counters),
      graphs: its(data.graphs),
      findings: its(data.findings),
      hitches: its(data.hitches),
      kernels: its(data.kernels),
      shaders: data.shaders,
      holdsSource: data.holds_source,
      why: reason => data.reasons[reason ?? ''] ?? 'not measured'
    }
  );
}

export const deviceTitle = ({device, imported_from}: Part): string =>
  device?.name ? label(device.name) : imported_from ? `${imported_from} trace` : 'Unnamed device';

export const partTitle = (part: Part): string =>
  part.program ? `${label(part.program)} on ${deviceTitle(part)}` : deviceTitle(part);

function focusedWithin(root: ShadowRoot | null): HTMLElement | undefined {
  const element = root?.activeElement as HTMLElement | null | undefined;
  return element ? (focusedWithin(element.shadowRoot) ?? element) : undefined;
}

export abstract class Panel extends LitElement {
  static override properties: PropertyDeclarations = {
    data: {attribute: false},
    state: {attribute: false},
    partIndex: {attribute: 'part-index', type: Number},
    theme: {reflect: true},
    nested: {type: Boolean}
  };
  /** Unless set, the system's. */
  declare theme: 'light' | 'dark' | undefined;
  /** Replaced whole, never changed in place. */
  declare state: ViewState;
  /** Another panel holds it, owns the state, and offers the choice of part. */
  declare nested: boolean | undefined;
  #data: PanelData | undefined;
  #view: PartView | undefined;
  /** What had the focus when a pass was opened, and gets it back when the pass is closed. */
  #opener: HTMLElement | undefined;
  /** The changes that were asked for since the last update. */
  #asked: ViewState | undefined;
  /** The last update brought newer live data, and nothing that the reader asked for. */
  #refreshed = false;

  constructor() {
    super();
    this.state = {};
    this.addEventListener('gpulap-view', ({detail}) => {
      if (this.nested) return;
      if (detail.pass && !this.state.pass) this.#opener = focusedWithin(this.shadowRoot);
      this.#asked = {...this.#asked, ...detail};
      this.state = applyChange(this.state, detail);
    });
  }

  /** A pass hides the link that opened it, so the focus goes into the pass and later comes back. */
  protected override update(changed: PropertyValues): void {
    // The browser's Back button closes a pass without asking.
    const movesFocus = this.#asked
      ? 'pass' in this.#asked
      : !this.state.pass && this.renderRoot.querySelector('gpulap-pass:focus-within');
    this.#asked = undefined;
    this.#refreshed = changed.size === 1 && changed.has('data') && Boolean(this.view?.timeline.window);
    super.update(changed);
    if (movesFocus) void this.#moveFocus();
  }

  async #moveFocus(): Promise<void> {
    const pass = this.renderRoot.querySelector('gpulap-pass');
    await (pass ?? this).updateComplete;
    (pass ?? this.#opener)?.focus();
  }

  /** Which device or program to show. Unless set, the one that timed most frames. */
  get partIndex(): number | undefined {
    return this.state.part;
  }

  set partIndex(part: number | null | undefined) {
    this.state = applyChange(this.state, {part: part ?? undefined});
  }

  get data(): PanelData | undefined {
    return this.#data;
  }

  /** The text of `gpulap_panel_data`, parsed or not. Throws, and changes nothing, if it is other. */
  set data(given: PanelData | string | undefined) {
    const data = (typeof given === 'string' ? JSON.parse(given) : given) as PanelData | undefined;
    if (data && (data.v !== 1 || !Array.isArray(data.timelines)))
      throw new TypeError('gpulap: a panel takes what gpulap_panel_data or gpulap_run_data gives');
    if (data !== this.#data) this.#view = undefined;
    this.#data = data;
    this.requestUpdate();
  }

  protected get view(): PartView | undefined {
    const parts = this.#data?.parts ?? [];
    const timed = parts.map(part => part.frames.timed);
    const index =
      this.partIndex !== undefined && parts[this.partIndex]
        ? this.partIndex
        : timed.indexOf(Math.max(...timed));
    if (this.#data && this.#view?.index !== index) this.#view = viewOf(this.#data, index);
    return this.#view;
  }

  /** A card or a chart. Live data redraws one such piece in each frame of the page's. */
  piece(draw: () => unknown): unknown {
    return piece(draw, this.#refreshed);
  }

  /** Asks for another view. A nested panel's `state` follows at its next update. */
  protected change(change: ViewState): void {
    changeView(this, change);
  }

  /** An event handler that changes what only this element needs to know, such as a hover. */
  protected act<Argument>(change: (argument: Argument) => unknown): (argument: Argument) => void {
    return argument => {
      change(argument);
      this.requestUpdate();
    };
  }

  protected renderPartPicker(view: PartView): TemplateResult | typeof nothing {
    const parts = this.#data?.parts ?? [];
    if (this.nested || parts.length < 2) return nothing;
    const choose = (event: Event): void =>
      this.change({part: (event.target as HTMLSelectElement).selectedIndex});
    return html`<select aria-label="Device or program" @change=${choose}>
      ${parts.map(
        (part, index) =>
          html`<option .selected=${index === view.index}>
            Part ${index + 1} of ${parts.length}: ${partTitle(part)}
          </option>`
      )}
    </select>`;
  }

  protected abstract renderPart(view: PartView): TemplateResult;

  protected override render(): TemplateResult {
    const view = this.view;
    // A panel that stands alone shows a pass in its own place.
    const showsPass = !this.nested && this.state.pass !== undefined && this.localName !== 'gpulap-pass';
    return html`<div class="panel" ?hidden=${showsPass}>
        ${view ? [this.renderPartPicker(view), this.renderPart(view)] : empty('Waiting for data.')}
      </div>
      ${
        showsPass
          ? html`<gpulap-pass nested .data=${this.data} .state=${this.state} .theme=${this.theme}></gpulap-pass>`
          : nothing
      }`;
  }
}
