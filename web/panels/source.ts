// <gpulap-source>: a shader's source, highlighted and numbered. A long one comes a page at a time.
import {LitElement, html, nothing} from 'lit';
import type {PropertyDeclarations, TemplateResult} from 'lit';
import {define, stylesWith} from './element.js';
import {counted} from './format.js';
import colours from './highlight.css';
import {LONGEST_LINE, highlight, type Highlighted} from './highlight.js';
import style from './source.css';

const PAGE_LINES = 1500;
const PAGE_CHARACTERS = 60_000;

class SourceElement extends LitElement {
  static override styles = stylesWith(colours, style);
  static override properties: PropertyDeclarations = {
    source: {attribute: false},
    language: {attribute: false}
  };
  declare source: string;
  declare language: string | null;
  #highlighted: Highlighted = highlight('', null);
  #shown: TemplateResult[] = [];

  #addPage(): void {
    const {lines, line} = this.#highlighted;
    const end = Math.min(lines.length, this.#shown.length + PAGE_LINES);
    for (let at = this.#shown.length, size = 0; at < end && size < PAGE_CHARACTERS; at++) {
      size += Math.min(lines[at]?.length ?? 0, LONGEST_LINE);
      this.#shown.push(html`<span class="line" data-number=${at + 1}>${line(at)}${'\n'}</span>`);
    }
    this.requestUpdate();
  }

  protected override willUpdate(changed: Map<PropertyKey, unknown>): void {
    if (!changed.size) return;
    this.#highlighted = highlight(this.source, this.language);
    this.#shown = [];
    this.#addPage();
  }

  protected override render(): TemplateResult {
    const all = this.#highlighted.lines.length;
    const left = all - this.#shown.length;
    const digits = `--digits: ${String(all).length}`;
    return html`<pre tabindex="0" .style=${digits}>${this.#shown}</pre>
      ${
        left
          ? html`<button @click=${this.#addPage}>Show more (${counted(left, 'line')} left)</button>`
          : nothing
      }`;
  }
}

define('gpulap-source', SourceElement);
