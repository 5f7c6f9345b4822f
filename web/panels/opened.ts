// Which frame the trace opens on, and that frame laid out.
import {cpuLanes, entriesOf, gpuLanes, type Entry, type Lanes} from './bars.js';
import type {Frame} from './data.js';
import {best} from './element.js';
import type {PartView} from './panel.js';
import {Viewport} from './viewport.js';

export type Clock = 'gpu' | 'cpu';

/** A frame laid out, with the data that it came in: live data soon leaves it behind. */
export interface Opened {
  view: PartView;
  frame: Frame;
  entries: Entry[];
  lanes: Record<Clock, Lanes>;
  viewports: Record<Clock | 'combined', Viewport>;
}

export function open(frame: Frame, view: PartView): Opened {
  const entries = entriesOf(frame, view);
  const [gpu, cpu] = [gpuLanes(entries), cpuLanes(entries, frame)];
  const {gpu_origin_at: shift = 0, uncertainty_ns: doubt = 0} = frame.alignment ?? {};
  const combined = new Viewport(
    Math.min(cpu.from, shift - doubt),
    Math.max(cpu.to, gpu.to + shift + doubt)
  );
  return {
    view,
    frame,
    entries,
    lanes: {gpu, cpu},
    viewports: {gpu: new Viewport(gpu.from, gpu.to), cpu: new Viewport(cpu.from, cpu.to), combined}
  };
}

export const isSampled = (frame: Frame): boolean => frame.reason !== 'not-sampled';

/** The latest of live data. Of a recording, a frame of middling time, with its nodes timed if any has. */
export function firstChoice({
  timeline: {frames, window},
  frames: figures
}: PartView): Frame | undefined {
  const typical = (figures.stamped ?? figures.gpu)?.p50_ns ?? 0;
  const whole = (frame: Frame): boolean => frame.runs.every(run => run.times_nodes);
  const hasPasses = (frame: Frame): boolean =>
    isSampled(frame) && !frame.reference && frame.spans.length > 0;
  if (window) return [...frames].reverse().find(hasPasses) ?? frames.at(-1);
  return best(
    frames,
    ({gpu_ns: ns = 1e15, ...frame}) =>
      -Math.abs(ns - typical) - (whole(frame) && !frame.tail && !frame.reference ? 0 : 1e15)
  );
}
