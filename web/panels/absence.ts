// Says why a frame that was asked for is not in the trace, and claims no more than the data shows.
import type {Course} from './data.js';
import type {PartView} from './panel.js';

const charts = ({points}: Course, number: number): boolean =>
  points.some(({frame}) => frame === number);

function whyOutside({timeline, imported_from}: PartView, number: number): string | undefined {
  const {window, frames, frames_left_out, gpu} = timeline;
  // An imported trace that marks no frames is cut into pieces.
  const first = timeline.first_frame ?? frames[0]?.number ?? 0;
  const last = timeline.last_frame ?? first + frames.length + frames_left_out - 1;
  if (window) {
    const oldest = Math.min(first, gpu.points[0]?.frame ?? first);
    if (number > last) return `Frame ${number} has not arrived yet.`;
    return number < oldest ? `Frame ${number} is older than the live panels keep.` : undefined;
  }
  const noun = imported_from ? 'piece' : 'frame';
  if (number > last) return `There is no ${noun} ${number}: the recording ends at ${noun} ${last}.`;
  return number < first
    ? `There is no ${noun} ${number}: the recording begins at ${noun} ${first}.`
    : undefined;
}

function possibleCauses(view: PartView, number: number): string[] {
  const {gpu, cpu, frames_left_out} = view.timeline;
  const thinned = 'was not kept for the trace';
  if (charts(gpu, number)) return [thinned];
  // The GPU's chart has a point for each sampled frame, except in these cases.
  const chartIsPartial = gpu.stretch > 1 || view.frames.undisturbed || view.imported_from;
  return [
    view.losses['frames_unsampled'] && 'was left out by sampling',
    frames_left_out && chartIsPartial && thinned,
    view.losses['frames_skipped'] && !charts(cpu, number) && 'was lost when gpulap fell behind'
  ].filter(cause => typeof cause === 'string');
}

export function explainAbsence(view: PartView, number: number): string {
  const causes = possibleCauses(view, number).join(' or ') || 'was not recorded';
  const noun = view.imported_from ? 'Piece' : 'Frame';
  return whyOutside(view, number) ?? `${noun} ${number} ${causes}.`;
}
