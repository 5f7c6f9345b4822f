// What was timed and how, in words.
import {count, counted, duration, label, percent, percentile, range} from './format.js';
import type {PartView} from './panel.js';
import type {Fact} from './widgets.js';

const details = new Map([
  ['spans', 'Timestamps at both ends of each pass'],
  ['laps', 'Timestamps at the ends of passes, so each time includes the gap before it'],
  ['frame', 'Timestamps around each encoder'],
  ['fence', 'Fences: each submit has a range, from the CPU’s clock'],
  ['dispatches', 'Timestamps around each dispatch and draw, which disturbs the work']
]);

export const sources = new Map([
  ['pass', 'the pass’s timestamps'],
  ['encoder', 'the encoder’s timestamps'],
  ['in-pass', 'timestamps inside the pass, which disturb the work'],
  ['lap', 'a lap, which includes the gap before it'],
  ['children', 'its children, from the first one’s start to the last one’s end'],
  ['fence', 'a fence, so it is an estimate'],
  ['split-pass', 'a separate pass, which disturbs the work'],
  ['imported', 'another tool’s timestamps']
]);

const sharings = new Map([
  ['unchecked', 'Sharing was not checked'],
  ['alone', 'None used the GPU'],
  ['shared', 'Used the GPU during the run']
]);

function describeDistortion({frames: {distortion}}: PartView): string | undefined {
  if (distortion?.ns === null)
    return `Frame time includes an estimated ${range(0, distortion.high_ns)} of timestamp overhead`;
  return distortion?.ns
    ? `Frame time excludes ${range(distortion.low_ns, distortion.high_ns)} of timestamp overhead`
    : undefined;
}

function describeSampling({sampling}: PartView): string | undefined {
  if (!sampling || (sampling.every === 1 && sampling.overhead_budget === null)) return undefined;
  const {
    every,
    overhead_budget: budget,
    overhead_estimate_low: low,
    overhead_estimate_high: high
  } = sampling;
  return [
    every && (every === 1 ? 'Every frame' : `One frame in ${count(every)}`),
    budget !== null && `a budget of ${percent(budget)}`,
    low !== null && high !== null && `estimated cost ${percent(low)} to ${percent(high)}`
  ]
    .filter(Boolean)
    .join('; ');
}

function describeStartUp({start_up: start}: PartView): string | undefined {
  if (!start?.ns) return undefined;
  return `${duration(start.ns)}, in ${counted(start.frames, 'frame')} that built ${counted(start.pipeline_count, 'pipeline')}`;
}

export function methodOf(view: PartView): Fact[] {
  const {device, frames, detail} = view;
  const [floorLow, floorHigh] = [device?.fence_floor_low_ns, device?.fence_floor_high_ns];
  const stamps = device && [
    device.pass_stamps && 'around passes',
    device.encoder_stamps && 'between passes',
    device.in_pass_stamps && 'inside passes'
  ];
  const losses = Object.entries(view.losses).filter(
    ([name, lost]) => lost && name !== 'frames_unsampled'
  );
  return [
    ['Program', view.program && label(view.program)],
    [
      'Device',
      device ? label(device.name || 'Unnamed') + (device.software ? ' (software)' : '') : 'Unknown'
    ],
    ['Driver', device && [device.backend, device.driver].filter(Boolean).map(label).join(' · ')],
    ['Method', detail ? (details.get(detail) ?? detail) : `Imported from ${view.imported_from}`],
    ['Asked for', view.fallback && `${view.requested_detail}, but ${view.why(view.fallback)}`],
    ['Timestamps', stamps && (stamps.filter(Boolean).join(', ') || 'none')],
    ['Clock step', device?.resolution_ns ? duration(device.resolution_ns) : null],
    ['CPU clock step', device?.cpu_resolution_ns ? duration(device.cpu_resolution_ns) : null],
    ['Fence floor', floorLow != null && floorHigh != null && range(floorLow, floorHigh)],
    ['A frame ends at', frames.rule && frames.seen > 0 && view.timeline.rule_text],
    ['Start-up', describeStartUp(view)],
    ['Sampling', describeSampling(view)],
    ['Other programs', sharings.get(device?.sharing ?? '')],
    [
      'Losses',
      losses.map(([name, lost]) => `${name.replaceAll('_', ' ')}: ${count(lost)}`).join('\n')
    ]
  ];
}

/** What must be known before any figure is read. */
export function caveatsOnTimes(view: PartView): string[] {
  const {device, timeline} = view;
  return [
    Boolean(view.errors?.validation || view.errors?.out_of_memory) &&
      'WebGPU rejected some of the program’s calls',
    !view.complete && 'The recording was cut short',
    device?.sharing === 'shared' &&
      `The GPU was shared with ${device.rivals ? label(device.rivals) : 'another program'}`,
    device?.lost && 'The device was lost',
    device?.software && 'Software device: its times say nothing about a real GPU',
    view.frames.undisturbed &&
      `Timing each dispatch disturbs the work: without it, p50 is ${percentile(view.frames.undisturbed, 'p50')}`,
    view.source === 'fence' && 'No timestamps: GPU times are ranges',
    view.frames.gpu_mean && 'Coarse clock: GPU times are estimates',
    (view.sampling?.every ?? 1) > 1 &&
      `Sampled: one frame in ${count(view.sampling?.every ?? 1)} is timed`,
    timeline.window &&
      `Live: the latest ${counted(timeline.window, (view.sampling?.every ?? 1) > 1 ? 'timed frame' : 'frame')}`
  ].filter(caveat => typeof caveat === 'string');
}

/** Those, and what concerns only frame time or the report as a whole. */
export const caveatsOf = (view: PartView): string[] =>
  [
    ...caveatsOnTimes(view),
    describeDistortion(view),
    view.holdsSource && !view.timeline.window && 'This report holds the program’s shader source'
  ].filter(caveat => typeof caveat === 'string');

/** Nothing, if every sampled frame can be traced. */
export function describeThinning({timeline}: PartView): string {
  const kept = timeline.frames.filter(frame => frame.reason !== 'not-sampled').length;
  if (!timeline.frames_left_out || !kept) return '';
  const which = timeline.window
    ? 'the slowest and the newest'
    : 'the slowest, and an even sample of the rest';
  return `${count(kept)} of ${count(kept + timeline.frames_left_out)} frames were kept for the trace: ${which}. The summaries cover them all.`;
}
