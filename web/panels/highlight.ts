// A shader's source as highlighted lines. highlight.css has the colours.
import {restoreHost} from './prism-host.js';
import Prism from 'prismjs/components/prism-core.js';
import 'prismjs/components/prism-clike.js';
import 'prismjs/components/prism-c.js';
import 'prismjs/components/prism-glsl.js';
import 'prismjs/components/prism-hlsl.js';
import 'prismjs/components/prism-wgsl.js';
import {html} from 'lit';
import type {TokenStream} from 'prismjs';
import {counted, label} from './format.js';

restoreHost();

const {wgsl, glsl, hlsl} = Prism.languages;
const grammars = new Map(Object.entries({wgsl, glsl, hlsl, slang: hlsl}));

/** Prism gets this many lines at a time, and only once one of them is shown. */
const BLOCK_LINES = 100;
/** A line is cut here, since a browser is slow to lay out a longer one. */
export const LONGEST_LINE = 20_000;
/** Prism's patterns take quadratic time on a very long word. */
const VERY_LONG_WORD = /\w{200}/;
/** Most tokens are of these types, and get no element of their own. */
const UNCOLOURED = new Set(['', 'punctuation', 'operator']);

export interface Highlighted {
  /** The plain text of each line. */
  lines: string[];
  /** A line as content for a Lit template, with control characters escaped. It counts from 0. */
  line(index: number): unknown;
}

const visible = (text: string): string => text.replace(/[^\t]+/g, label);

/** Adds tokens to the last of the lines, and begins another at each line end. */
function addTokens(lines: unknown[][], tokens: TokenStream, type: string): void {
  if (Array.isArray(tokens)) for (const token of tokens) addTokens(lines, token, type);
  else if (typeof tokens !== 'string')
    addTokens(lines, tokens.content, [tokens.alias ?? tokens.type].flat().join(' '));
  else
    tokens.split('\n').forEach((text, index) => {
      if (index) lines.push([]);
      const [line, shown] = [lines.at(-1), visible(text)];
      if (!text || !line) return;
      if (!UNCOLOURED.has(type)) line.push(html`<span class="token ${type}">${shown}</span>`);
      else line.push(typeof line.at(-1) === 'string' ? String(line.pop()) + shown : shown);
    });
}

/** The indices of the lines that begin within a block comment. */
function linesInComments(text: string): Set<number> {
  const found = new Set<number>();
  let line = 0;
  for (const [match] of text.matchAll(/\n|\/\/.*|\/\*[^]*?(?:\*\/|$)/g))
    if (match === '\n') line++;
    else for (let ends = match.split('\n').length - 1; ends > 0; ends--) found.add(++line);
  return found;
}

export function highlight(source: string, language: string | null): Highlighted {
  const lines = source.replace(/^\uFEFF|\r?\n$/g, '').split(/\r?\n/);
  const grammar = grammars.get(language ?? '');
  const done = new Map<number, unknown[]>();
  let commented: Set<number> | undefined;

  const tokenize = (first: number): void => {
    let size = 0;
    const text = lines
      .slice(first, first + BLOCK_LINES)
      .map(line => line.slice(0, LONGEST_LINE))
      .filter(line => (size += line.length) <= LONGEST_LINE)
      .join('\n');
    commented ??= linesInComments(lines.join('\n'));
    const opening = commented.has(first) ? '/*\n' : '';
    const plain = !grammar || VERY_LONG_WORD.test(text);
    const drawn: unknown[][] = [[]];
    addTokens(drawn, plain ? opening + text : Prism.tokenize(opening + text, grammar), '');
    drawn.slice(opening ? 1 : 0).forEach((line, index) => done.set(first + index, line));
  };

  return {
    lines,
    line(index) {
      if (!done.has(index)) tokenize(index);
      const cut = (lines[index]?.length ?? 0) - LONGEST_LINE;
      if (cut <= 0) return done.get(index);
      const rest = ` … and ${counted(cut, 'more character')}`;
      return [done.get(index), html`<span class="token comment">${rest}</span>`];
    }
  };
}
