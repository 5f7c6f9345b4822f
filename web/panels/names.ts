// Names that may be too long for their place. Engines' labels often differ only far into them, so a
// long name gives way where it is like its neighbours, and keeps the places where it differs.
import {html, type TemplateResult} from 'lit';
import {best} from './element.js';
import {label} from './format.js';

/** A shorter name is cut at its end, if at all. */
const LONG_NAME = 20;
/** How far back from a difference a piece may begin, in order to begin with a word. */
const WORD_REACH = 6;
/** How many characters stay in sight from a difference on, with the ellipsis. */
const KEPT = 5;
/** The longest piece gives way first, so that one cut is often enough. */
const FIRST_TO_SHRINK = 'flex-shrink: 1000000';

export type NameCutter = (name: string) => TemplateResult;

function sharedLength(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  // Half of a surrogate pair is no character.
  return /[\uD800-\uDBFF]/.test(one[length - 1] ?? '') ? length - 1 : length;
}

/** Each place at which some other text parts from this one, in rising order. */
function differencesOf(index: number, sharedWithNext: number[]): number[] {
  const places = new Set<number>();
  for (const step of [-1, 1])
    for (let at = step < 0 ? index - 1 : index, least = Infinity; least > 0; at += step)
      places.add((least = Math.min(least, sharedWithNext[at] ?? 0)));
  return [...places].sort((a, b) => a - b);
}

function wordStart(text: string, at: number): number {
  for (let start = at; start > Math.max(at - WORD_REACH, 0); start--)
    if (/^([ -/:-@[-`].|[a-z][A-Z])/.test(text.slice(start - 1, start + 1))) return start;
  return at;
}

function renderPieces(text: string, differences: number[]): TemplateResult[] {
  const pieces: {from: number; keptTo: number}[] = [];
  for (const at of differences.filter(place => place < text.length)) {
    const [from, last] = [wordStart(text, at), pieces.at(-1)];
    if (last && from <= last.keptTo) last.keptTo = at + KEPT;
    else pieces.push({from, keptTo: at + KEPT});
  }
  const parts = pieces.map(({from, keptTo}, index) => ({
    piece: text.slice(from, pieces[index + 1]?.from),
    kept: keptTo - from
  }));
  const longest = best(parts, ({piece, kept}) => piece.length - kept);
  return parts.map(part => {
    const {piece, kept} = part;
    const shrink = part === longest ? FIRST_TO_SHRINK : '';
    const style = piece.length > kept + 2 ? `min-width: ${kept}ch; ${shrink}` : 'flex: none';
    return html`<span .style=${style}>${piece}</span>`;
  });
}

/** Gives a function that draws any of these names, which are shown together, as a `.label`. */
export function nameCutter(names: string[]): NameCutter {
  const texts = [...new Set(names)].map(label).sort();
  const indices = new Map(texts.map((text, index) => [text, index]));
  const sharedWithNext = texts.map((text, index) => sharedLength(text, texts[index + 1] ?? ''));
  return name => {
    const text = label(name);
    const index = text.length > LONG_NAME ? indices.get(text) : undefined;
    const pieces = index === undefined ? [] : renderPieces(text, differencesOf(index, sharedWithNext));
    return pieces.length > 1
      ? html`<span class="label cut" title=${text}>${pieces}</span>`
      : html`<span class="label" title=${text}>${text}</span>`;
  };
}

/** For a canvas, which cuts a text only at its end: each long name, from where it last differs. */
export function distinctEndings(names: string[]): Map<string, string> {
  const long = [...new Set(names)].filter(name => name.length > LONG_NAME).sort();
  const endings = new Map<string, string>();
  for (const [index, name] of long.entries()) {
    const shared = [long[index - 1], long[index + 1]].map(other => sharedLength(name, other ?? ''));
    const from = wordStart(name, Math.max(...shared));
    if (from > KEPT && from < name.length) endings.set(name, `…${label(name.slice(from))}`);
  }
  return endings;
}
