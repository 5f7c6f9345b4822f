// A frame, laid out for the trace.
import {cpuLanes, entriesOf, gpuLanes, type Entry, type Lanes} from './bars.js';
import type {KeptFrame} from './frame-source.js';
import type {Range} from './state.js';

export type Clock = 'gpu' | 'cpu';

export const NARROWEST_NS = 10;

export interface Opened extends KeptFrame {
  entries: Entry[];
  byKey: Map<string, Entry>;
  kinds: string[];
  lanes: Record<Clock, Lanes>;
  /** All that each timeline can show, in nanoseconds. */
  extents: Record<Clock | 'combined', Range>;
}

function withMargin({from, to}: {from: number; to: number}): Range {
  const margin = Math.max((to - from) / 100, NARROWEST_NS);
  return [from - margin, to + margin];
}

export function open({frame, view}: KeptFrame): Opened {
  const entries = entriesOf(frame, view);
  const [gpu, cpu] = [gpuLanes(entries), cpuLanes(entries, frame)];
  const {gpu_origin_at: shift = 0, uncertainty_ns: doubt = 0} = frame.alignment ?? {};
  const combined = {
    from: Math.min(cpu.from, shift - doubt),
    to: Math.max(cpu.to, gpu.to + shift + doubt)
  };
  return {
    view,
    frame,
    entries,
    byKey: new Map(entries.map(entry => [entry.spanKey, entry])),
    kinds: [...new Set(entries.map(entry => entry.kind))],
    lanes: {gpu, cpu},
    extents: {gpu: withMargin(gpu), cpu: withMargin(cpu), combined: withMargin(combined)}
  };
}
