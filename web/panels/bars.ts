// Lays a frame's spans out as rows of bars, on one clock.
import type {Frame, Run, Span} from './data.js';
import {label} from './format.js';
import {familyOf, shapes, type Family} from './kinds.js';
import {distinctEndings} from './names.js';
import type {PartView} from './panel.js';
import {keyMaker} from './state.js';
import type {Row} from './table.js';

/** A span, or a node that was skipped and so has none. */
export interface Entry extends Row {
  kind: string;
  remark: string;
  index: number;
  /** For `ViewState.span`. The same span has the same key in the next frame. */
  spanKey: string;
  /** What is left of a long name without the start that it shares with others. */
  ending?: string;
  depth: number;
  span: Span;
  parent: Entry | undefined;
  run: Run | undefined;
  skipped: boolean;
  /** From the end of all earlier GPU work until it began; negative if they overlap. */
  gap?: number;
}

export interface Bar {
  entry: Entry;
  text: string;
  /** For a bar that has no room for `text`. */
  shortText: string;
  family: Family;
  row: number;
  from: number;
  /** It surely lasted until `sure`, and may have until `to`. */
  sure: number;
  to: number;
}

export interface Mark {
  kind: 'gap' | 'overlap' | 'frame';
  from: number;
  to: number;
}

export interface Lanes {
  /** Each in order of beginning. */
  rows: Bar[][];
  barOf: Map<Entry, Bar>;
  /** The rows that begin a thread or a queue, if there are several. */
  headings: Map<number, string>;
  marks: Mark[];
  from: number;
  to: number;
}

// Past these, bars are drawn over one another.
const MOST_LANES = 16;
const MOST_ROWS = 96;
// More levels than spans can nest to.
const DEPTHS = 512;

export const isCpuTimedCopy = (span: Span): boolean =>
  span.kind === 'copy' && span.gpu_at === undefined && span.cpu_ns !== undefined;

export function entriesOf(frame: Frame, view: PartView): Entry[] {
  const runs = new Map(frame.runs.map(run => [run.span, run]));
  const entries: Entry[] = [];
  const keyOf = keyMaker();
  const add = (span: Span, run: Run | undefined, skipped: boolean): void => {
    const parent = entries[span.parent ?? -1];
    const why = view.why(span.reason);
    const untimed = span.gpu_ns === undefined && span.kind !== 'cpu';
    const remark = skipped
      ? 'skipped'
      : !untimed
        ? ''
        : isCpuTimedCopy(span)
          ? `CPU-timed: ${why}`
          : `no GPU time: ${why}`;
    // A label may hold the frame's number, as Babylon's do. The name of its pass does not.
    const pass = view.scopes[span.scope ?? -1];
    const name = pass?.name ?? span.name;
    const within = view.scopes[(pass ? pass.parent : parent?.span.scope) ?? -1];
    entries.push({
      name,
      group: parent?.name,
      kind: span.kind,
      index: entries.length,
      spanKey: keyOf({kind: span.kind, name}, within?.key),
      depth: parent ? parent.depth + 1 : 0,
      span,
      parent,
      skipped,
      remark,
      run: run ?? parent?.run
    });
  };
  frame.spans.forEach((span, index) => add(span, runs.get(index), false));
  for (const run of frame.runs)
    for (const node of run.skipped) add({...node, parent: run.span}, run, true);
  const endings = distinctEndings(entries.map(entry => entry.name));
  for (const entry of entries) entry.ending = endings.get(entry.name);
  return entries;
}

/** Each level of nesting gets as many rows as its overlaps need. */
function pack(
  levels: Map<number, Bar[]>
): Pick<Lanes, 'rows' | 'barOf'> & {firstRows: Map<number, number>} {
  const rows: Bar[][] = [];
  const firstRows = new Map<number, number>();
  for (const [level, bars] of [...levels].sort(([a], [b]) => a - b)) {
    const first = Math.min(rows.length, MOST_ROWS - 1);
    const ends: number[] = [];
    firstRows.set(level, first);
    for (const bar of bars.sort((a, b) => a.from - b.from)) {
      let lane = ends.findIndex(end => end <= bar.from);
      if (lane < 0) lane = ends.length < MOST_LANES ? ends.length : ends.indexOf(Math.min(...ends));
      ends[lane] = Math.max(bar.to, ends[lane] ?? bar.to);
      bar.row = Math.min(first + lane, MOST_ROWS - 1);
      (rows[bar.row] ??= []).push(bar);
    }
  }
  rows[MOST_ROWS - 1]?.sort((a, b) => a.from - b.from);
  return {rows, firstRows, barOf: new Map(rows.flat().map(bar => [bar.entry, bar]))};
}

function addBar(
  levels: Map<number, Bar[]>,
  level: number,
  entry: Entry,
  [from, sure, to]: [number, number, number]
): void {
  const family = familyOf(entry.kind);
  const text = `${shapes[family]} ${label(entry.name)}${isCpuTimedCopy(entry.span) ? ' (CPU-timed)' : ''}`;
  const shortText = entry.ending ? `${shapes[family]} ${entry.ending}` : text;
  const bars = levels.get(level) ?? [];
  levels.set(level, bars);
  bars.push({entry, text, shortText, family, row: 0, from, sure, to});
}

/** Also notes each entry's gap. */
function findGaps(bars: Bar[]): Mark[] {
  const marks: Mark[] = [];
  let reached: number | undefined;
  for (const {entry, from, to} of bars.sort((a, b) => a.from - b.from)) {
    if (reached !== undefined) entry.gap = Math.max(from - reached, from - to);
    if (entry.gap)
      marks.push({
        kind: entry.gap > 0 ? 'gap' : 'overlap',
        from: Math.min(from, from - entry.gap),
        to: Math.max(from, from - entry.gap)
      });
    reached = Math.max(reached ?? to, to);
  }
  return marks;
}

const extent = (bars: Iterable<Bar>, to: number): {from: number; to: number} =>
  [...bars].reduce(
    (all, bar) => ({from: Math.min(all.from, bar.from), to: Math.max(all.to, bar.to)}),
    {from: 0, to}
  );

/** Each owner has `levels` levels, from its number times that. */
function headingsOf(
  firstRows: Map<number, number>,
  levels: number,
  noun: string
): Lanes['headings'] {
  const starts = new Map(
    [...firstRows].reverse().map(([level, row]) => [Math.floor(level / levels), row])
  );
  return new Map(
    starts.size > 1 ? [...starts].map(([owner, row]) => [row, `${noun} ${owner}`]) : []
  );
}

export function gpuLanes(entries: Entry[]): Lanes {
  const levels = new Map<number, Bar[]>();
  const depths = new Map<Entry | undefined, number>();
  for (const entry of entries) {
    const {gpu_at: at, gpu_ns: ns = 0, low_ns: low = ns, high_ns: high = ns} = entry.span;
    const depth = depths.get(entry.parent) ?? 0;
    depths.set(entry, at === undefined ? depth : depth + 1);
    const level = (entry.span.queue ?? 0) * DEPTHS + depth;
    if (at !== undefined) addBar(levels, level, entry, [at, at + low, at + high]);
  }
  const {rows, barOf, firstRows} = pack(levels);
  const headings = headingsOf(firstRows, DEPTHS, 'queue');
  // A fence's ranges overlap where the work does not.
  const exact = [...barOf.values()].filter(
    ({entry: {span}}) => span.counted && span.source !== 'fence'
  );
  return {rows, barOf, headings, marks: findGaps(exact), ...extent(barOf.values(), 0)};
}

/** Each thread has its own scopes, and under them what it encoded. */
export function cpuLanes(entries: Entry[], frame: Frame): Lanes {
  const levels = new Map<number, Bar[]>();
  for (const entry of entries) {
    const {cpu_at: at, cpu_ns: ns = 0, thread = 1, kind} = entry.span;
    const level = (2 * thread + Number(kind !== 'cpu')) * DEPTHS + entry.depth;
    if (at !== undefined) addBar(levels, level, entry, [at, at + ns, at + ns]);
  }
  const {rows, barOf, firstRows} = pack(levels);
  const headings = headingsOf(firstRows, 2 * DEPTHS, 'thread');
  const marks: Mark[] = frame.cpu_ns ? [{kind: 'frame', from: 0, to: frame.cpu_ns}] : [];
  return {rows, barOf, headings, marks, ...extent(barOf.values(), frame.cpu_ns ?? 0)};
}
