// <gpulap-panels>: the three panels under tabs.
import {html, noChange, nothing, type PropertyDeclarations, type TemplateResult} from 'lit';
import {stylesWith} from './element.js';
import {label} from './format.js';
import type {FrameChoice} from './overview.js';
import {Panel, deviceTitle, partTitle, type PartView} from './panel.js';
import common from './panel.css';
import style from './panels.css';
import {applyChange, tabs, type Tab, type ViewState} from './state.js';
import {heading, themeSwitch} from './top-bar.js';
import {empty, rove} from './widgets.js';

/** Where there is little room, the program's name is cut before the device's. */
const renderSubject = (view: PartView): TemplateResult =>
  html`<span class="label cut" title=${partTitle(view)}
    >${view.program ? html`<span class="program">${label(view.program)}</span>` : nothing}<span
      >${view.program ? ' on ' : ''}${deviceTitle(view)}</span
    ></span
  >`;

export class PanelsElement extends Panel {
  static override styles = stylesWith(common, style);
  static override properties: PropertyDeclarations = {tab: {}, page: {type: Boolean}};
  /** It is the whole page, so it has a heading and a choice of theme. */
  declare page: boolean | undefined;

  get tab(): Tab | undefined {
    return this.state.tab;
  }

  set tab(tab: Tab | undefined) {
    this.state = applyChange(this.state, {tab});
  }

  /** Opens the trace on this frame, or on the nearest that was kept. */
  async showFrame(number: number): Promise<void> {
    this.change({tab: 'trace', frame: number});
    await this.updateComplete;
    const trace = this.renderRoot.querySelector('gpulap-trace');
    await trace?.updateComplete;
    trace?.focus();
  }

  /** A link to another tab is hidden with its own, so that tab takes the focus. */
  async #followLink({detail: {tab}}: CustomEvent<ViewState>): Promise<void> {
    if (!tab) return;
    this.requestUpdate();
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(`#${tab}`)?.focus();
  }

  #renderTab(tab: Tab, current: Tab): TemplateResult {
    const choose = (): void => this.change({tab});
    return html`<button
      role="tab"
      id=${tab}
      data-rove
      aria-selected=${tab === current}
      aria-controls="shown"
      tabindex=${tab === current ? 0 : -1}
      @click=${choose}
      @focus=${() => tab === current || choose()}
    >
      ${tabs[tab]}
    </button>`;
  }

  protected renderPart(view: PartView): TemplateResult {
    const current = this.tab && Object.hasOwn(tabs, this.tab) ? this.tab : 'overview';
    const shown = this.state.pass === undefined ? current : 'pass';
    // One that is hidden keeps the data and the state that it had, and so does no work.
    const given = (tab: Tab, value: unknown): unknown => (tab === shown ? value : noChange);
    const picker = this.renderPartPicker(view);
    const open = (event: CustomEvent<FrameChoice>): void => void this.showFrame(event.detail.frame);
    return html`<div class="top">
        ${this.page ? heading : nothing}
        <div role="tablist" aria-label="Panels" @keydown=${rove}>
          ${(Object.keys(tabs) as Tab[]).map(tab => this.#renderTab(tab, current))}
        </div>
        <div class="subject">
          ${picker === nothing ? renderSubject(view) : picker}
        </div>
        ${this.page ? themeSwitch(this) : nothing}
      </div>
      <div
        id="shown"
        role="tabpanel"
        aria-labelledby=${current}
        @gpulap-frame=${open}
        @gpulap-view=${this.#followLink}
      >
        <gpulap-overview
          nested
          ?hidden=${shown !== 'overview'}
          .data=${given('overview', this.data)}
          .state=${given('overview', this.state)}
          .theme=${this.theme}
        ></gpulap-overview>
        <gpulap-graph
          nested
          ?hidden=${shown !== 'graph'}
          .data=${given('graph', this.data)}
          .state=${given('graph', this.state)}
          .theme=${this.theme}
        ></gpulap-graph>
        <gpulap-trace
          nested
          ?hidden=${shown !== 'trace'}
          .data=${given('trace', this.data)}
          .state=${given('trace', this.state)}
          .theme=${this.theme}
        ></gpulap-trace>
        ${
          shown === 'pass'
            ? html`<gpulap-pass
                nested
                .data=${this.data}
                .state=${this.state}
                .theme=${this.theme}
              ></gpulap-pass>`
            : nothing
        }
      </div>`;
  }

  protected override render(): TemplateResult {
    const view = this.view;
    return view ? this.renderPart(view) : empty('Waiting for data.');
  }
}
