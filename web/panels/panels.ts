// <gpulap-panels>: the three panels under tabs.
import {html, nothing, type PropertyDeclarations, type TemplateResult} from 'lit';
import {stylesWith} from './element.js';
import type {FrameChoice} from './overview.js';
import {Panel, partTitle, type PartView} from './panel.js';
import common from './panel.css';
import style from './panels.css';
import {empty, rove} from './widgets.js';

const tabs = {overview: 'Overview', graph: 'GPU Graph', trace: 'GPU Trace'};
export type Tab = keyof typeof tabs;

const logo = html`<svg viewBox="0 0 16 16" aria-hidden="true">
  <rect class="compute" x="1" y="2" width="8" height="3.2" rx="1" />
  <rect class="render" x="4" y="6.4" width="11" height="3.2" rx="1" />
  <rect class="copy" x="8" y="10.8" width="5" height="3.2" rx="1" />
</svg>`;

export class PanelsElement extends Panel {
  static override styles = stylesWith(common, style);
  static override properties: PropertyDeclarations = {tab: {}, page: {type: Boolean}};
  declare tab: Tab | undefined;
  /** It is the whole page, so it has a heading and a choice of theme. */
  declare page: boolean | undefined;

  /** Opens the trace on this frame, or on the nearest that was kept. */
  async showFrame(number: number): Promise<void> {
    this.tab = 'trace';
    await this.updateComplete;
    const trace = this.renderRoot.querySelector('gpulap-trace');
    trace?.showFrame(number);
    await trace?.updateComplete;
    trace?.focus();
  }

  #switchTheme(): void {
    const dark = this.theme
      ? this.theme === 'dark'
      : matchMedia('(prefers-color-scheme: dark)').matches;
    this.theme = dark ? 'light' : 'dark';
  }

  #renderTab(tab: Tab, current: Tab): TemplateResult {
    const choose = (): Tab => (this.tab = tab);
    return html`<button
      role="tab"
      id=${tab}
      data-rove
      aria-selected=${tab === current}
      aria-controls="shown"
      tabindex=${tab === current ? 0 : -1}
      @click=${choose}
      @focus=${choose}
    >
      ${tabs[tab]}
    </button>`;
  }

  protected renderPart(view: PartView): TemplateResult {
    const current = this.tab && this.tab in tabs ? this.tab : 'overview';
    // One that is hidden keeps the data that it had, and so does no work.
    const dataFor = (tab: Tab): unknown =>
      tab === current ? this.data : this.renderRoot.querySelector(`gpulap-${tab}` as const)?.data;
    const picker = this.renderPartPicker(view);
    const open = (event: CustomEvent<FrameChoice>): void => void this.showFrame(event.detail.frame);
    return html`<div class="top">
        ${this.page ? html`<h1>${logo}gpulap</h1>` : nothing}
        <div role="tablist" aria-label="Panels" @keydown=${rove}>
          ${(Object.keys(tabs) as Tab[]).map(tab => this.#renderTab(tab, current))}
        </div>
        <div class="subject">
          ${picker === nothing ? html`<span class="label">${partTitle(view)}</span>` : picker}
        </div>
        ${
          this.page
            ? html`<button
                class="control theme"
                aria-label="Switch between light and dark"
                title="Switch between light and dark"
                @click=${this.#switchTheme}
              >
                ◐
              </button>`
            : nothing
        }
      </div>
      <div id="shown" role="tabpanel" aria-labelledby=${current}>
        <gpulap-overview
          nested
          ?hidden=${current !== 'overview'}
          .data=${dataFor('overview')}
          .partIndex=${view.index}
          .theme=${this.theme}
          @gpulap-frame=${open}
        ></gpulap-overview>
        <gpulap-graph
          nested
          ?hidden=${current !== 'graph'}
          .data=${dataFor('graph')}
          .partIndex=${view.index}
          .theme=${this.theme}
        ></gpulap-graph>
        <gpulap-trace
          nested
          ?hidden=${current !== 'trace'}
          .data=${dataFor('trace')}
          .partIndex=${view.index}
          .theme=${this.theme}
        ></gpulap-trace>
      </div>`;
  }

  protected override render(): TemplateResult {
    const view = this.view;
    return view ? this.renderPart(view) : empty('Waiting for data.');
  }
}
