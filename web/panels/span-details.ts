// A span, or a whole frame, in words.
import type {Entry} from './bars.js';
import type {Frame} from './data.js';
import {count, duration, label, reading} from './format.js';
import {sources} from './method.js';
import type {PartView} from './panel.js';
import {resourcesOf} from './uses.js';
import {missing, some, type Fact} from './widgets.js';

export const gpuTime = ({span}: Entry, view: PartView): string =>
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
    ['Within', parent && label(parent.name)],
    ['Submit', span.submit ? String(span.submit) : null],
    ['Thread', span.thread ? String(span.thread) : null],
    ['Graph', run && label(run.graph) + (run.times_nodes ? '' : ', whose nodes went untimed here')],
    [
      'Resources',
      graph && node
        ? resourcesOf(graph, node)
        : span.node !== undefined && missing('the graph has changed since')
    ]
  ];
}

export const counterFacts = ({counters}: Frame): Fact[] => [
  ['Counters', some(counters.map(({name, value}) => `${label(name)}: ${count(value)}`))]
];
