// The data of a comparison's page: the JSON of `gpulap compare`, and what src/wording/page.c adds.
// docs/reference/compare.md describes the first. What is not known is null.

export type Verdict = 'faster' | 'slower' | 'same' | 'inconclusive';
export type Gate = 'passed' | 'failed' | 'undecided' | 'unmeasured';

export interface Sides<Value> {
  old: Value;
  new: Value;
}

export interface Figures {
  typical_ns: number | null;
  start_ns: number | null;
  frames: number | null;
  calls: number | null;
  absent: number | null;
  untimed: number | null;
  runs: number;
}

/** A pass or the frame. One that was added or removed has none of the optional members. */
export interface Line extends Sides<Figures | null> {
  name: string;
  kind?: string;
  shader_name?: string | null;
  changes?: ({what: string} & Sides<string | null>)[];
  low?: number | null;
  high?: number | null;
  verdict?: Verdict | null;
  basis?: 'frame' | 'run';
  gate: Gate | null;
}

export interface Note {
  id: string;
  message: string;
}

export interface Count extends Sides<number | null> {
  change: 'same' | 'more' | 'fewer' | 'varies' | 'uncounted' | null;
}

export interface Comparison {
  summary: string;
  frame: Line;
  scopes: Line[];
  added: Line[];
  removed: Line[];
  counts: Record<string, Count>;
  old: {label: string} | null;
  new: {label: string};
  notes: Note[];
  outputs: 'same' | 'different' | 'unchecked' | null;
  output_check: {summary: string; differences: {text: string}[]} | null;
}

export interface RankedValue {
  label: string;
  command: string;
  standing: 'best' | 'tied' | 'slower' | 'disqualified' | 'unmeasured' | 'failed';
  ns: number | null;
  /** These three are over the best value's time. */
  ratio: number | null;
  low: number | null;
  high: number | null;
  runs: number | null;
  remark: string | null;
}

export interface Ranking {
  summary: string;
  name: string;
  basis: 'frame' | 'run';
  best: string | null;
  values: RankedValue[];
  notes: Note[];
}

/** Shares of a side's frames: in each bin, and beyond the last. */
export interface SideSpread {
  shares: number[];
  above: number;
  run_means_ns: number[];
}

export interface Spread extends Sides<SideSpread | null> {
  from_ns: number;
  step_ns: number;
}

export interface Stage {
  name: string;
  /** Its shader's id. */
  shader: string;
  type: string;
  entry_point: string;
  overrides: string;
}

export interface StageChange extends Sides<Stage | null> {
  why_no_diff: string | null;
}

export interface ViewRow {
  /** Where the comparison has its line. */
  list: 'frame' | 'scopes' | 'added' | 'removed';
  index: number;
  group: string | null;
  /** The comparison's summary is about it. */
  leads: boolean;
  /** Neither its time nor what it ran clearly changed. */
  quiet: boolean;
  /** These three are for a frame or a run, by its basis or else the frame's. */
  old_ns: number | null;
  new_ns: number | null;
  change_ns: number | null;
  percentage: string | null;
  interval: string;
  reason: string;
  remark: string;
  spread: Spread | null;
  /** The mean of a call, by the names of a report's `work`. */
  work: Record<string, Sides<number | null>>;
  stage_changes?: StageChange[];
  shader_remark?: string | null;
}

export interface View {
  method: string;
  /** Says that it is the baseline, if the new side has the same label. */
  old_label: string | null;
  /** How the gated counts came out, if they come before the times. */
  counts_lead: 'more' | 'undecided' | 'fewer' | 'same' | null;
  has_intervals: boolean;
  gate: Gate | null;
  /** The frame, and then the passes that matter most. */
  rows: [ViewRow, ...ViewRow[]];
  /** Those that matter most come first. */
  counts: {id: string; name: string; remark: string; quiet: boolean}[];
}

export interface ComparisonData extends Comparison {
  others: Comparison[];
  /** One for this comparison, and one for each of the others. */
  views: View[];
  gate: Gate | null;
  gate_message: string | null;
  ranking: Ranking | null;
  /** For each of its values, the time over the best value's. */
  ranking_texts: {percentage: string; interval: string}[];
  failed: {label: string; error: string}[];
  /** Only those that the page shows a difference between. */
  shaders: {id: string; language: string; source: string}[];
  holds_source: boolean;
  ending: string;
  gpulap: string;
}
