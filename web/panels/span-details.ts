// A span, or a whole frame, in words.
import type {Entry} from './bars.js';
import type {Frame} from './data.js';
import {DASH, count, duration, label, percentile, reading, total} from './format.js';
import {sources} from './method.js';
import type {Clock, Opened} from './opened.js';
import type {PartView} from './panel.js';
import type {Column} from './table.js';
import {resourcesOf} from './uses.js';
import {missing, some, type Fact, type Tile} from './widgets.js';

const gpuTime = ({span}: Entry, view: PartView): string =>
  reading(span.gpu_ns, span, view.device?.resolution_ns);

export const cpuTime = ({span}: Entry, view: PartView): string =>
  reading(span.cpu_ns, {}, view.device?.cpu_resolution_ns);

export function describeGpuTime(entry: Entry, view: PartView): string {
  const {gpu_ns: ns, high_ns: high, reason} = entry.span;
  if (entry.skipped) return missing('skipped');
  if (ns !== undefined) return gpuTime(entry, view);
  return missing(view.why(reason)) + (high ? `; at most ${duration(high)}` : '');
}

export function spanFacts(entry: Entry, view: PartView): Fact[] {
  const {span, run, gap, skipped, parent} = entry;
  const graph = run?.latest_plan ? view.graphs.find(({id}) => id === run.graph) : undefined;
  const node = graph?.nodes[span.node ?? -1];
  const cpuWhy = skipped ? 'skipped' : view.why(span.reason === 'frozen' ? span.reason : null);
  return [
    ['Kind', span.kind + (span.activity ? `, ${span.activity}` : '')],
    ['GPU time', describeGpuTime(entry, view)],
    [
      'CPU time',
      span.cpu_ns === undefined
        ? missing(cpuWhy)
        : cpuTime(entry, view) + (span.kind === 'cpu' || span.kind === 'submit' ? '' : ' to encode')
    ],
    [
      'Timed by',
      entry.remark.startsWith('CPU-timed')
        ? 'the CPU only'
        : span.source && (sources.get(span.source) ?? span.source)
    ],
    [
      'Skipped',
      skipped &&
        (node?.condition_id ? `${label(node.condition_id)} was false` : 'its condition was false')
    ],
    ['GPU start', span.gpu_at !== undefined && `${duration(span.gpu_at)} after the first work`],
    ['Gap before', gap !== undefined && gap > 0 && duration(gap)],
    ['Overlap', gap !== undefined && gap < 0 && `${duration(-gap)} with earlier work`],
    ['CPU start', span.cpu_at !== undefined && `${duration(span.cpu_at)} into the frame`],
    ['Recorded as', span.name !== entry.name && label(span.name)],
    ['Within', parent && label(parent.name)],
    ['Submit', span.submit ? String(span.submit) : null],
    ['Queue', span.queue ? String(span.queue) : null],
    ['Thread', span.thread ? String(span.thread) : null],
    ['Graph', run && label(run.graph) + (run.times_nodes ? '' : ', whose nodes went untimed here')],
    [
      'Resources',
      graph && node
        ? resourcesOf(graph, node)
        : span.node !== undefined && missing('the graph has changed since this frame')
    ]
  ];
}

export const counterFacts = ({counters}: Frame): Fact[] => [
  ['Counters', some(counters.map(({name, value}) => `${label(name)}: ${count(value)}`))]
];

export function tilesOf({frame, view}: Opened): Tile[] {
  const step = view.device?.resolution_ns;
  const usual = (clock: Clock): string =>
    view.frames[clock] ? `p50 is ${percentile(view.frames[clock], 'p50')}` : '';
  const {stamped} = view.frames;
  const usualOnGpu =
    stamped && !frame.reference ? `p50 of fully timed frames is ${percentile(stamped, 'p50')}` : usual('gpu');
  const why =
    frame.detail === 'fence'
      ? 'not measured by fences'
      : frame.reference
        ? 'not measured in reference frames'
        : view.why(frame.reason ?? 'incomplete');
  const figure = (title: string, ns: number | undefined, detail: string): Tile => [
    title,
    total(ns, {}, step),
    ns === undefined ? why : detail
  ];
  return [
    [
      'GPU frame time',
      total(frame.gpu_ns, frame, step),
      frame.gpu_ns ? usualOnGpu : view.why(frame.reason)
    ],
    figure('Busy', frame.busy_ns, `of ${duration(frame.span_ns ?? 0)}, first to last`),
    figure('Sum of passes', frame.sum_ns, 'overlapping time counts twice'),
    [
      'CPU frame to frame',
      reading(frame.cpu_ns, {}, view.device?.cpu_resolution_ns),
      frame.cpu_ns === undefined ? 'not measured' : usual('cpu')
    ]
  ];
}

export function columnsOf(view: PartView): Column<Entry>[] {
  const time = (ns: number | undefined): string => (ns === undefined ? DASH : duration(ns));
  return [
    {
      title: 'Kind',
      words: true,
      priority: 'low',
      value: entry => entry.kind,
      cell: entry => entry.kind
    },
    {
      title: 'GPU start',
      priority: 'medium',
      value: ({span}) => span.gpu_at,
      cell: ({span}) => time(span.gpu_at)
    },
    {
      title: 'Gap before',
      priority: 'low',
      value: entry => entry.gap,
      cell: ({gap}) => (gap === undefined ? '' : duration(gap))
    },
    {title: 'GPU time', value: ({span}) => span.gpu_ns, cell: entry => gpuTime(entry, view)},
    {title: 'CPU time', value: ({span}) => span.cpu_ns, cell: entry => cpuTime(entry, view)}
  ];
}
