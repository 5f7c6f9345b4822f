// <gpulap-diff>: the lines that differ between two shaders, highlighted, with the rest folded.
import {diffArrays, diffWordsWithSpace} from 'diff';
import {LitElement, html, nothing} from 'lit';
import type {PropertyDeclarations, TemplateResult} from 'lit';
import style from './comparison-diff.css';
import {define, stylesWith} from './element.js';
import {count, counted, label} from './format.js';
import colours from './highlight.css';
import {highlight, type Highlighted} from './highlight.js';

/** The search for the shortest difference takes time in the square of its length. */
const LIMITS = {maxEditLength: 2000, timeout: 2000};
const CONTEXT_LINES = 3;
const PAGE_LINES = 600;
const PAGE_CHARACTERS = 60_000;
/** Words are marked only in lines that are this short, and this much alike. */
const MARKED = {length: 400, maxEditLength: 16};

interface Source {
  language: string;
  source: string;
}

/** Lines that both sides have, and then those that each has alone. Places count from 0. */
interface Hunk {
  old: number;
  new: number;
  same: number;
  removed: number;
  added: number;
}

interface Difference {
  old: Highlighted;
  new: Highlighted;
  hunks: Hunk[];
  /** The search gave up, so all between the first change and the last counts as changed. */
  rough: boolean;
}

function differenceOf(before: Source, after: Source): Difference {
  const old = highlight(before.source, before.language);
  const now = highlight(after.source, after.language);
  const parts = diffArrays(old.lines, now.lines, LIMITS);
  let hunk: Hunk = {old: 0, new: 0, same: 0, removed: 0, added: 0};
  const hunks = [hunk];
  for (const {added, removed, count: lines} of parts ?? roughParts(old.lines, now.lines)) {
    if (!added && !removed && hunk.removed + hunk.added > 0) {
      const {same} = hunk;
      const next = {old: hunk.old + same + hunk.removed, new: hunk.new + same + hunk.added};
      hunks.push((hunk = {...next, same: 0, removed: 0, added: 0}));
    }
    hunk[added ? 'added' : removed ? 'removed' : 'same'] += lines;
  }
  return {old, new: now, hunks, rough: !parts};
}

function roughParts(old: string[], now: string[]): {added?: true; removed?: true; count: number}[] {
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === now[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return [
    {count: head},
    {removed: true, count: old.length - head - tail},
    {added: true, count: now.length - head - tail},
    {count: tail}
  ];
}

/** An unseen copy of the line, which lies under it and marks the words that the other lacks. */
function marksOf(line = '', other = ''): unknown {
  if (Math.max(line.length, other.length) > MARKED.length) return nothing;
  const words = diffWordsWithSpace(other, line, MARKED)?.filter(({removed}) => !removed);
  if (!words?.some(({added, value}) => !added && /\w/.test(value))) return nothing;
  const piece = ({added, value}: {added: boolean; value: string}): TemplateResult =>
    html`<i class=${added ? 'marked' : ''} data-text=${value.replace(/[^\t]+/g, label)}></i>`;
  return html`<span class="marks" aria-hidden="true">${words.map(piece)}</span>`;
}

const lineRow = (
  kind: '' | 'added' | 'removed',
  old: number | '',
  now: number | '',
  text: unknown,
  marks: unknown = nothing
): TemplateResult =>
  html`<div class="line ${kind}">
    <span class="gutter" data-number=${old === '' ? '' : old + 1}></span
    ><span class="gutter" data-number=${now === '' ? '' : now + 1}></span
    ><span class="sign">${kind === 'added' ? '+' : kind === 'removed' ? '−' : ''}</span
    >${marks}<code>${text}</code>
  </div>`;

class DiffElement extends LitElement {
  static override styles = stylesWith(colours, style);
  static override properties: PropertyDeclarations = {
    heading: {attribute: false},
    old: {attribute: false},
    new: {attribute: false},
    startsOpen: {attribute: false}
  };
  declare heading: string;
  declare old: Source;
  declare new: Source;
  declare startsOpen: boolean;
  #open = false;
  #difference: Difference | undefined;
  #unfolded = new Set<Hunk>();
  #pages = 1;

  protected override willUpdate(changed: Map<PropertyKey, unknown>): void {
    if (changed.has('old') || changed.has('new'))
      [this.#open, this.#difference, this.#pages] = [this.startsOpen, undefined, 1];
    if (this.#open) this.#difference ??= differenceOf(this.old, this.new);
  }

  /** A button that goes once it is pressed leaves the focus with the lines. */
  #button(text: string, change: () => unknown): TemplateResult {
    const press = (): void => {
      change();
      this.renderRoot.querySelector<HTMLElement>('.lines')?.focus({preventScroll: true});
      this.requestUpdate();
    };
    return html`<button @click=${press}>${text}</button>`;
  }

  /** Each row comes with the length of its text. */
  *#rowsOf({old, new: now, hunks}: Difference): Generator<[row: unknown, length?: number | undefined]> {
    for (const hunk of hunks) {
      const {same, removed, added} = hunk;
      const foldFrom = hunk === hunks[0] ? 0 : CONTEXT_LINES;
      const folded = same - foldFrom - (removed + added ? CONTEXT_LINES : 0);
      for (let at = 0; at < same; at++)
        if (at === foldFrom && folded > 1 && !this.#unfolded.has(hunk)) {
          const text = `Show ${counted(folded, 'unchanged line')}`;
          yield [this.#button(text, () => this.#unfolded.add(hunk))];
          at += folded - 1;
        } else {
          const line = hunk.new + at;
          yield [lineRow('', hunk.old + at, line, now.line(line)), now.lines[line]?.length];
        }
      const [from, to] = [hunk.old + same, hunk.new + same];
      for (let at = 0; at < removed; at++) {
        const text = old.lines[from + at];
        const marks = removed === added ? marksOf(text, now.lines[to + at]) : nothing;
        yield [lineRow('removed', from + at, '', old.line(from + at), marks), text?.length];
      }
      for (let at = 0; at < added; at++) {
        const text = now.lines[to + at];
        const marks = removed === added ? marksOf(text, old.lines[from + at]) : nothing;
        yield [lineRow('added', '', to + at, now.line(to + at), marks), text?.length];
      }
    }
  }

  #renderLines(difference: Difference): TemplateResult {
    const rows: unknown[] = [];
    let size = 0;
    for (const [row, length = 0] of this.#rowsOf(difference)) {
      if (rows.length >= this.#pages * PAGE_LINES || size >= this.#pages * PAGE_CHARACTERS) {
        rows.push(this.#button('Show more of the difference', () => this.#pages++));
        break;
      }
      rows.push(row);
      size += Math.min(length, PAGE_CHARACTERS / 3);
    }
    const {old, new: now, hunks, rough} = difference;
    const remark = rough
      ? 'The two differ too much to be matched line by line, so all the lines between the first change and the last are shown as changed.'
      : hunks.every(({added, removed}) => added + removed === 0) &&
        'The two differ only in their line endings or a byte-order mark.';
    const digits = `--digits: ${String(Math.max(old.lines.length, now.lines.length)).length}`;
    return html`${remark ? html`<p>${remark}</p>` : nothing}
      <div class="lines" tabindex="-1" .style=${digits}>${rows}</div>`;
  }

  protected override render(): TemplateResult {
    const difference = this.#difference;
    const sum = (kind: 'added' | 'removed'): string =>
      count(difference?.hunks.reduce((lines, hunk) => lines + hunk[kind], 0) ?? 0);
    const toggle = (event: Event): void => {
      this.#open = (event.target as HTMLDetailsElement).open;
      this.requestUpdate();
    };
    return html`<details .open=${this.#open} @toggle=${toggle}>
      <summary>
        ${this.heading}
        ${
          difference && !difference.rough
            ? html`<span class="gained">+${sum('added')}</span>
                <span class="lost">−${sum('removed')}</span>`
            : nothing
        }
      </summary>
      ${difference ? this.#renderLines(difference) : nothing}
    </details>`;
  }
}

define('gpulap-diff', DiffElement);
