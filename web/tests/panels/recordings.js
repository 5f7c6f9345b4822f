// Made-up recordings, event by event, with figures that a test can know.
import {closeSync, openSync, writeSync} from 'node:fs';

const state = {
  detail: 'spans',
  every: 1,
  resolution_ns: 1,
  frames_skipped: 0,
  spans_skipped: 0,
  names_merged: 0,
  encoders_abandoned: 0,
  clock_jumps: 0,
  frames_unsampled: 0
};

/** Each node writes a transient of its own, and reads those of the nodes that it follows. */
function* planEvents({id, nodes}) {
  const event = (name, args) => ({name, cat: 'graph', ph: 'M', pid: 1, args: {plan: 0, ...args}});
  const workload = {commands: 0, workgroups: 0, invocations: 0, bytes_read: 0, bytes_written: 0};
  const lastUse = nodes.map((_, index) => index);
  nodes.forEach(({after = []}, index) => after.forEach(from => (lastUse[from] = index)));
  const allocations = [];
  const resources = nodes.map(({id}, index) => {
    let allocation = allocations.findIndex(({until}) => until < index);
    if (allocation < 0) allocation = allocations.push({owner: index, tenants: 0}) - 1;
    allocations[allocation].until = lastUse[index];
    allocations[allocation].tenants++;
    return {
      id: `${id} out`,
      kind: 'buffer',
      origin: 'transient',
      bytes: 1e6,
      first_use: index,
      last_use: lastUse[index],
      allocation,
      obstacle: 'none'
    };
  });
  const edges = nodes.flatMap(node => node.after ?? []).length;
  const text = [id, ...nodes.map(node => node.id), ...resources.map(each => each.id)];
  yield event('plan', {
    id,
    nodes: nodes.length,
    resources: nodes.length,
    allocations: allocations.length,
    uses: nodes.length + edges,
    edges,
    text_bytes: text.reduce((sum, each) => sum + Buffer.byteLength(each) + 1, 0)
  });
  for (const [index, {id, kind = 'compute', after = []}] of nodes.entries()) {
    yield event('node', {
      id,
      kind,
      condition: 'always',
      declared: index,
      culled: false,
      ...workload
    });
    yield event('use', {resource: index, access: 'storage-write'});
    for (const from of after) yield event('use', {resource: from, access: 'storage-read'});
    for (const from of after) yield event('edge', {from, resource: from, kind: 'read-after-write'});
  }
  for (const resource of resources) yield event('resource', resource);
  for (const {owner, tenants} of allocations)
    yield event('allocation', {kind: 'buffer', owner, transient_count: tenants, bytes: 1e6});
  const unused = 2;
  const memory = (logical, physical) => ({
    imported_count: 0,
    imported_bytes: 0,
    unused_count: logical && unused,
    unused_bytes: logical && unused * 1e6,
    logical_count: logical && logical + unused,
    logical_bytes: logical && (logical + unused) * 1e6,
    physical_count: physical,
    physical_bytes: physical * 1e6,
    lower_bound_bytes: physical * 1e6,
    reuse: logical && 1 - physical / logical
  });
  yield event('buffers', memory(nodes.length, allocations.length));
  yield event('textures', memory(0, 0));
  yield event('total', {
    ...memory(nodes.length, allocations.length),
    ...workload,
    workgroups: 4096
  });
}

/**
 * `passes` are {name, ns, gap, kind, queue, group, reason}. A negative gap is an overlap, neighbours
 * with one `group` lie within it, and a pass with a `reason` has no time. In a graph's `control` run
 * the passes are not its nodes.
 */
function* frameEvents({passes, counters = {}, correlated = true, control = false, reference}, frame, at, pid, graph) {
  const GPU_AHEAD = 5e9;
  let [end, sum, busy] = [0, 0, 0];
  const placed = [];
  let holder;
  for (const [index, {name, ns, gap = 0, kind = 'compute', queue, group, reason}] of passes.entries()) {
    const [begin, cpu] = [end + gap, 1000 * index];
    [end, sum, busy] = [begin + ns, sum + ns, busy + ns + Math.min(gap, 0)];
    if (group && group !== passes[index - 1]?.group)
      holder = placed.push({name: group, kind: 'group', begin, cpu, cpu_ns: 900}) - 1;
    if (group) placed[holder].ns = end - placed[holder].begin;
    const more = {
      queue,
      ...(reason && {reason, gpu_ns: undefined, source: undefined}),
      ...(group && {parent: holder}),
      ...(graph && {parent: 0, node: control ? undefined : index})
    };
    placed.push({name, kind, begin, ns, cpu, cpu_ns: 800, more});
  }
  const encoded = 1000 * passes.length + 1000;
  if (graph)
    placed.unshift({name: graph.id, kind: 'group', begin: 0, ns: end, cpu: 0, cpu_ns: encoded});
  for (const {name, kind, begin, ns, cpu, cpu_ns, more} of placed)
    yield {
      name,
      cat: kind,
      ph: 'X',
      pid: pid + 1,
      tid: 1,
      ts: (GPU_AHEAD + at + encoded + 50_000 + begin) / 1000,
      dur: ns / 1000,
      args: {
        frame,
        thread: 1,
        submit: 1,
        source: kind === 'group' ? 'children' : 'pass',
        cpu_begin_ns: at + cpu,
        cpu_ns,
        gpu_ns: ns,
        ...more
      }
    };
  if (graph)
    yield {
      name: 'run',
      cat: 'graph',
      ph: 'M',
      pid,
      args: {
        plan: 0,
        span: 0,
        first: frame === 0,
        control,
        compile_ns: 1000,
        cpu_ns: encoded,
        times_nodes: !control,
        passes: passes.length,
        untimed_passes: passes.length,
        stale_reads: 0
      }
    };
  for (const [name, value] of Object.entries(counters))
    yield {name, cat: 'counter', ph: 'C', pid, ts: at / 1000, args: {value}};
  const cpu_ns = encoded + end + 100_000;
  yield {
    name: 'frame',
    cat: 'frame',
    ph: 'X',
    pid,
    tid: 0,
    ts: at / 1000,
    dur: cpu_ns / 1000,
    args: {
      frame,
      spans: placed.length,
      detail: 'spans',
      cpu_ns,
      gpu_ns: end,
      sum_ns: sum,
      busy_ns: busy,
      span_ns: end,
      reference,
      ...(correlated && {offset_ns: -GPU_AHEAD, uncertainty_ns: 39_999})
    }
  };
  return cpu_ns;
}

function* partEvents(part, index) {
  const {device = 'Made-up GPU', program, calibrated, frames = 0, frame, graph} = part;
  const pid = 2 * index + 1;
  yield {
    name: 'gpulap',
    ph: 'M',
    pid,
    args: {
      version: 1,
      program,
      device,
      driver: '1.0',
      backend: 'Vulkan',
      pass_stamps: true,
      calibrated,
      tick_ns: 1,
      requested: 'spans',
      ...state
    }
  };
  if (graph) yield* planEvents(graph);
  for (let number = 0, at = 0; number < frames; number++)
    at += yield* frameEvents(frame(number), number, at, pid, graph);
  yield {name: 'gpulap_end', ph: 'M', pid, args: state};
}

/** Each part has a count of `frames`, `frame(number)` for what is in one, and perhaps a `graph`. */
export function writeRecording(path, ...parts) {
  const file = openSync(path, 'w');
  let [text, separator] = ['', '[\n'];
  for (const [index, part] of parts.entries())
    for (const event of partEvents(part, index)) {
      text += separator + JSON.stringify(event);
      separator = ',\n';
      if (text.length < 1 << 20) continue;
      writeSync(file, text);
      text = '';
    }
  writeSync(file, `${text}\n]\n`);
  closeSync(file);
}

/** From 0 to 1, and the same on every run. */
export function noise(...seeds) {
  const mixed = Math.sin(seeds.reduce((all, seed) => all * 91.7 + seed, 1)) * 43758.5453;
  return mixed - Math.floor(mixed);
}

/** Frames of 1.55 ms with a gap and an overlap. Frame 130 is the one spike. */
export const steady = {
  frames: 200,
  frame: number => ({
    passes: [
      {name: 'simulate', ns: number === 130 ? 2_400_000 : 400_000},
      {name: 'shade', ns: 800_000, gap: 200_000, kind: 'render'},
      {name: 'bloom', ns: 250_000, gap: -100_000}
    ],
    counters: {particles: 1000 + number},
    correlated: number !== 5
  })
};

/** Passes whose times go each its own way, and 20 called `blur`, each in its own group. */
export const varied = {
  frames: 120,
  frame: number => ({
    passes: [
      {name: 'steps', ns: number < 60 ? 20_000 : 200_000},
      {name: 'flickers', ns: noise(number) < 0.5 ? 20_000 : 200_000},
      {name: 'holed', ns: 90_000, reason: number >= 10 && number < 15 ? 'backwards' : undefined},
      ...((number >= 30 && number < 50) || number === 100 ? [{name: 'sometimes', ns: 300_000}] : []),
      {name: 'twice', ns: 30_000},
      {name: 'twice', ns: number === 77 ? 5_000_000 : 40_000},
      ...Array.from({length: 20}, (_, light) => ({
        name: 'blur',
        kind: 'render',
        group: `light ${String.fromCharCode(65 + light)}`,
        ns: 1000 * (light + 1)
      }))
    ]
  })
};

/** A graph whose node `index` takes `cost(index, frame)`. */
export const graphPart = (id, nodes, cost, frames = 12) => ({
  frames,
  graph: {id, nodes},
  frame: number => ({
    passes: nodes.map((node, index) => ({
      name: node.id,
      kind: node.kind,
      ns: Math.round(cost(index, number))
    })),
    counters: {[`${id}/matches`]: 100 + number}
  })
});

export const diamond = graphPart(
  'diamond',
  [
    {id: 'cull'},
    {id: 'left', after: [0]},
    {id: 'right', after: [0]},
    {id: 'merge', after: [1, 2]},
    {id: 'draw', kind: 'render', after: [3]}
  ],
  index => [100_000, 900_000, 300_000, 50_000, 2_000_000][index]
);

/** Node i follows node 4⌊(i−1)/4⌋. */
export const tree = (count, frames) =>
  graphPart(
    'tree',
    Array.from({length: count}, (_, index) => ({
      id: `node ${index}`,
      after: index ? [4 * ((index - 1) >> 2)] : []
    })),
    (index, frame) => 2000 + 9000 * noise(index) + 900 * noise(index, frame),
    frames
  );
