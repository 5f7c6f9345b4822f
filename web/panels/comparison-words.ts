// The small pieces in which a comparison gives a time, a change or a verdict.
import {html, nothing, type TemplateResult} from 'lit';
import type {Comparison, Note} from './comparison-data.js';
import type {Pass} from './comparison-rows.js';
import {DASH, duration, label} from './format.js';
import {card} from './widgets.js';

export type Tone = 'good' | 'bad' | 'doubtful' | 'plain';

const tones = {
  good: ['faster', 'passed', 'fewer', 'best', 'tied'],
  bad: ['slower', 'failed', 'more', 'different', 'disqualified'],
  doubtful: ['inconclusive', 'undecided', 'unmeasured', 'unchecked', 'varies', 'uncounted']
};

/** Of a verdict, a gate, a count's change or a value's standing. */
export const toneOf = (word: string | null | undefined): Tone =>
  (['good', 'bad', 'doubtful'] as const).find(tone => tones[tone].includes(word ?? '')) ?? 'plain';

export const badge = (text: string, tone = toneOf(text)): TemplateResult =>
  html`<span class="badge ${tone}">${text}</span>`;

export const time = (ns: number | null | undefined): string => (ns == null ? DASH : duration(ns));

export const signedTime = (ns: number | null): string =>
  ns === null ? DASH : Math.round(ns) === 0 ? duration(0) : (ns > 0 ? '+' : '') + duration(ns);

/** Gives C's percentages the same minus sign as the times beside them. */
export const withMinus = (text: string): string => text.replace(/-(?=\d)/g, '−');

/** No line ends between a number and its unit. */
export const withWholeAmounts = (text: string): unknown[] =>
  label(text)
    .split(/\b(\d{1,4}(?:\.\d{1,2})? (?:[nµm]?s|[kMGT]?B))\b/)
    .map((part, index) => (index % 2 ? html`<span class="amount">${part}</span>` : part));

export const sentence = (text: string): string =>
  `${label(text.charAt(0).toUpperCase() + text.slice(1))}.`;

/** The colour of a pass's change. Only a verdict earns one. */
export const toneOfChange = ({outcome}: Pass): Tone =>
  outcome === 'inconclusive' ? 'plain' : toneOf(outcome);

const outputWords = {same: 'same output', different: 'output differs', unchecked: 'output unchecked'};

export const outputBadge = ({outputs}: Comparison): TemplateResult | typeof nothing =>
  outputs ? badge(outputWords[outputs], outputs === 'same' ? 'good' : toneOf(outputs)) : nothing;

export const renderNotes = (notes: Note[]): TemplateResult | typeof nothing =>
  notes.length
    ? card(
        'Notes',
        html`<ul class="notes">
          ${notes.map(({message}) => html`<li>${label(message)}</li>`)}
        </ul>`
      )
    : nothing;
