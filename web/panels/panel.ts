// A panel: its data, the part of it in view, and the choice of part.
import {LitElement, html, nothing, type PropertyDeclarations, type TemplateResult} from 'lit';
import type {
  Finding,
  Graph,
  Hitch,
  InPart,
  Kernel,
  PanelData,
  Part,
  Scope,
  Shader,
  Counter,
  Timeline
} from './data.js';
import {label} from './format.js';
import {empty} from './widgets.js';

/** All that the data holds about one part. */
export interface PartView extends Part {
  index: number;
  timeline: Timeline;
  /** With parents as indices into this list. */
  scopes: Scope[];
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

function viewOf(data: PanelData, index: number): PartView | undefined {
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
      scopes: its(data.scopes).map(scope =>
        first && scope.parent !== null ? {...scope, parent: scope.parent - first} : scope
      ),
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

export function partTitle({program, device, imported_from}: Part): string {
  const name = device?.name
    ? label(device.name)
    : imported_from
      ? `${imported_from} trace`
      : 'Unnamed device';
  return program ? `${label(program)} on ${name}` : name;
}

export abstract class Panel extends LitElement {
  static override properties: PropertyDeclarations = {
    data: {attribute: false},
    partIndex: {attribute: 'part-index', type: Number},
    theme: {reflect: true},
    nested: {type: Boolean}
  };
  /** Unless set, the system's. */
  declare theme: 'light' | 'dark' | undefined;
  /** Which device or program to show. Unless set, the one that timed most frames. */
  declare partIndex: number | undefined;
  /** Whatever holds it offers the choice of part. */
  declare nested: boolean | undefined;
  #data: PanelData | undefined;
  #view: PartView | undefined;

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

  /** An event handler that changes the panel's state. */
  protected act<Argument>(change: (argument: Argument) => unknown): (argument: Argument) => void {
    return argument => {
      change(argument);
      this.requestUpdate();
    };
  }

  protected renderPartPicker(view: PartView): TemplateResult | typeof nothing {
    const parts = this.#data?.parts ?? [];
    if (this.nested || parts.length < 2) return nothing;
    const choose = (event: Event): void => {
      this.partIndex = (event.target as HTMLSelectElement).selectedIndex;
    };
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
    return html`<div class="panel">
      ${view ? [this.renderPartPicker(view), this.renderPart(view)] : empty('Waiting for data.')}
    </div>`;
  }
}
