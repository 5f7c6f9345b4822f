// <gpulap-comparison>: the page of `gpulap compare --html` and `gpulap bench --html`.
import {LitElement, html, nothing, type PropertyDeclarations, type TemplateResult} from 'lit';
import {followAddress, type Fields} from './address.js';
import type {ComparisonData} from './comparison-data.js';
import {renderPass} from './comparison-pass.js';
import {renderFailures, renderRanking, type ValueRow} from './comparison-ranking.js';
import {pairsOf, type Pair, type Pass} from './comparison-rows.js';
import {listPasses, renderCounts, type PassRow} from './comparison-tables.js';
import {renderChoice, renderGate, renderVerdict} from './comparison-verdict.js';
import {renderNotes} from './comparison-words.js';
import style from './comparison.css';
import {define, stylesWith} from './element.js';
import {count, label} from './format.js';
import common from './panel.css';
import bar from './panels.css';
import {Table, type Listing} from './table.js';
import {heading, themeSwitch} from './top-bar.js';
import {empty} from './widgets.js';

/** The one that decides the gate, or else that of a sweep's best value. */
function firstPair({gate, ranking}: ComparisonData, pairs: Pair[]): Pair | undefined {
  const best = ranking?.values.find(({standing}) => standing === 'best');
  return (
    pairs.find(({view}) => gate && gate !== 'passed' && view.gate === gate) ??
    pairs.find(({comparison}) => comparison.new.label === best?.command) ??
    pairs[0]
  );
}

export class ComparisonElement extends LitElement {
  static override styles = stylesWith(common, bar, style);
  static override properties: PropertyDeclarations = {theme: {reflect: true}};
  declare theme: 'light' | 'dark' | undefined;
  #data: ComparisonData;
  #pairs: Pair[];
  #pair: Pair | undefined;
  #listing: Listing<PassRow> | undefined;
  #opened: Pass | undefined;
  /** The focus returns to its row. */
  #lastOpened: Pass | undefined;
  #passes = new Table<PassRow>(this);
  #values = new Table<ValueRow>(this);
  #remember: (fields: Fields) => void;

  /** It is the whole page, so it takes over the title and the address. */
  constructor(data: ComparisonData) {
    super();
    this.#data = data;
    this.#pairs = pairsOf(data);
    this.#remember = followAddress({
      show: fields => this.#arrive(fields),
      places: ['comparison', 'pass']
    });
    addEventListener('keydown', ({key}) => key === 'Escape' && this.#opened && this.#open());
  }

  #arrive(fields: Fields): void {
    const pair = this.#pairs[Number(fields['comparison']) - 1] ?? firstPair(this.#data, this.#pairs);
    const passes = pair ? [pair.frame, ...pair.passes] : [];
    this.#show(pair, passes.find(({key}) => key === fields['pass']));
  }

  #show(pair: Pair | undefined, pass: Pass | undefined): void {
    const moved = this.hasUpdated && !pass !== !this.#opened;
    if (pair !== this.#pair) this.#listing = pair && listPasses(pair);
    [this.#pair, this.#opened, this.#lastOpened] = [pair, pass, pass ?? this.#opened];
    const subject = pair && label(pair.comparison.new.label);
    document.title = [pass?.title, subject, 'gpulap comparison'].filter(Boolean).join(' · ');
    this.requestUpdate();
    if (moved) void this.#moveFocus();
  }

  async #moveFocus(): Promise<void> {
    await this.updateComplete;
    const back = this.#lastOpened === this.#pair?.frame ? '[data-frame]' : 'tr.selected button';
    if (this.#opened) scrollTo(0, 0);
    this.renderRoot.querySelector<HTMLElement>(this.#opened ? '.opened h2' : back)?.focus();
  }

  #go(pair: Pair | undefined, pass?: Pass): void {
    this.#show(pair, pass);
    const number = pair && this.#pairs.length > 1 ? this.#pairs.indexOf(pair) + 1 : undefined;
    this.#remember({comparison: number?.toString(), pass: pass?.key});
  }

  #open = (pass?: Pass): void => this.#go(this.#pair, pass);

  #renderOpened(pair: Pair, pass: Pass): TemplateResult {
    const all = [pair.frame, ...pair.passes];
    const at = all.indexOf(pass);
    const step = (text: string, to: Pass | undefined): TemplateResult =>
      html`<button class="control" aria-disabled=${!to} title=${to?.title ?? nothing} @click=${() => to && this.#open(to)}>
        ${text}
      </button>`;
    return html`<nav class="toolbar" aria-label="Passes">
        <button class="control" title="Escape" @click=${() => this.#open()}>← All passes</button>
        <span class="aside end">${at ? `${count(at)} of ${count(pair.passes.length)}` : ''}</span>
        ${step('Previous', all[at - 1])}${step('Next', all[at + 1])}
      </nav>
      ${renderPass(this.#data, pair, pass)}`;
  }

  #renderPair(pair: Pair, listing: Listing<PassRow>): TemplateResult {
    const counts = html`<div class="halves">${renderCounts(pair)}${renderNotes(pair.comparison.notes)}</div>`;
    const countsLead = pair.view.counts_lead !== null;
    return html`${this.#pairs.length > 1 ? renderChoice(this.#pairs, pair, chosen => this.#go(chosen)) : nothing}
      ${renderVerdict(pair, this.#open)} ${countsLead ? counts : nothing}
      <div class="passes">
        ${this.#passes.render({
          ...listing,
          short: listing.rows.length < 8,
          selected: listing.rows.find(({pass}) => pass === this.#lastOpened),
          open: ({pass}) => this.#open(pass)
        })}
      </div>
      ${countsLead ? nothing : counts}`;
  }

  #renderAll(): TemplateResult {
    const [data, pair, listing] = [this.#data, this.#pair, this.#listing];
    const confidence = `With 99% confidence, every true ${data.old ? 'change' : 'time'} is inside its interval.`;
    return html`${renderGate(data)} ${renderRanking(data, this.#values)}
      ${renderFailures(data)}
      ${pair && listing ? this.#renderPair(pair, listing) : empty('There is nothing to compare.')}
      <p class="note">
        ${data.ending} ${pair?.view.has_intervals ? confidence : ''}
        ${data.holds_source ? 'This page holds the source of the shaders that changed.' : ''} Made by
        gpulap ${data.gpulap}.
      </p>`;
  }

  protected override render(): TemplateResult {
    const [pair, pass] = [this.#pair, this.#opened];
    return html`<div class="top">
        ${heading}
        <div class="subject">
          <span class="label">${this.#data.old ? 'GPU time, old against new' : 'GPU time'}</span>
        </div>
        ${themeSwitch(this)}
      </div>
      <div class="panel">${pair && pass ? this.#renderOpened(pair, pass) : this.#renderAll()}</div>`;
  }
}

define('gpulap-comparison', ComparisonElement);
