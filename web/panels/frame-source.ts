// The frames that the trace can show, and which of them it shows.
import type {Frame} from './data.js';
import {best} from './element.js';
import type {PartView} from './panel.js';

/** A frame, with the data that it came in: live data soon leaves it behind. */
export interface KeptFrame {
  frame: Frame;
  view: PartView;
}

export const isSampled = (frame: Frame): boolean => frame.reason !== 'not-sampled';

/** The latest of live data. Of a recording, a frame of middling time, with its nodes timed if any has. */
export function firstChoice({timeline: {frames, window}, frames: figures}: PartView): Frame | undefined {
  const typical = (figures.stamped ?? figures.gpu)?.p50_ns ?? 0;
  const whole = (frame: Frame): boolean => frame.runs.every(run => run.times_nodes);
  const hasPasses = (frame: Frame): boolean =>
    isSampled(frame) && !frame.reference && !frame.after_pause && frame.spans.length > 0;
  if (window) return [...frames].reverse().find(hasPasses) ?? frames.at(-1);
  return best(
    frames,
    ({gpu_ns: ns = 1e15, ...frame}) =>
      -Math.abs(ns - typical) - (whole(frame) && !frame.tail && !frame.reference ? 0 : 1e15)
  );
}

/** Whether `later` is live data that carries on from `earlier`, and not a new run. */
export const continues = (earlier: PartView, later: PartView): boolean =>
  Boolean(later.timeline.window) &&
  later.index === earlier.index &&
  later.frames.seen >= earlier.frames.seen;

export class FrameSource {
  /**
   * While a frame of live data is studied, the snapshot that it came in and the one after that. They
   * hold the frames on each side of it, which the latest snapshot no longer has.
   */
  #held: PartView[] = [];
  /** The frames to step through, in order. */
  steps: Frame[] = [];

  /** The wanted frame or the nearest to it; or, if none is wanted, the one to begin with. */
  choose(view: PartView, wanted: number | undefined): KeptFrame | undefined {
    const [first, second] = this.#held;
    const has = ({timeline}: PartView): boolean =>
      timeline.frames.some(({number, spans}) => number === wanted && spans.length > 0);
    // A hidden trace gets no data, so what it holds may be from long before the wanted frame.
    const outdated = has(view) && !this.#held.some(has);
    if (wanted === undefined || !first || outdated || !continues(second ?? first, view))
      this.#held = [view];
    else if (!second && view.frames.seen > first.frames.seen) this.#held.push(view);

    const kept = new Map<number, KeptFrame>();
    for (const each of new Set([...this.#held, view]))
      for (const frame of each.timeline.frames)
        if (frame.spans.length > (kept.get(frame.number)?.frame.spans.length ?? -1))
          kept.set(frame.number, {frame, view: each});
    const frames = [...kept.values()].map(({frame}) => frame).sort((a, b) => a.number - b.number);
    this.steps = frames.filter(isSampled);

    const frame =
      wanted === undefined
        ? firstChoice(view)
        : (kept.get(wanted)?.frame ??
          best(this.steps.length ? this.steps : frames, ({number}) => -Math.abs(number - wanted)));
    const chosen = frame && kept.get(frame.number);
    if (chosen && !this.#held.includes(chosen.view)) this.#held = [chosen.view];
    return chosen;
  }
}
