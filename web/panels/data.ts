// What C computes for the panels (src/report): `gpulap report --json`, and each part's frames.
// Times are nanoseconds. What was not measured is null, or absent within a timeline.

export interface PanelData {
  v: 1;
  written_by: string;
  parts: Part[];
  /** One for each part. */
  timelines: Timeline[];
  scopes: Scope[];
  counters: (Counter & InPart)[];
  graphs: Graph[];
  findings: Finding[];
  hitches: Hitch[];
  /** Costliest first. */
  kernels: Kernel[];
  shaders: Shader[];
  holds_source: boolean;
  /** A phrase for each reason's name. */
  reasons: Record<string, string>;
}

export interface InPart {
  part: number;
}

/** One device of one program. An imported trace tells nothing of its device or method. */
export interface Part {
  complete: boolean;
  source: 'timestamps' | 'fence';
  program: string | null;
  imported_from: string | null;
  detail: string | null;
  requested_detail: string | null;
  fallback: string | null;
  device: Device | null;
  sampling: Sampling | null;
  errors?: {validation: number; out_of_memory: number} | null;
  losses: Record<string, number>;
  frames: FrameFigures;
  copy_bandwidth: {bytes_per_second: number; cache_bytes: number} | null;
  start_up: StartUp | null;
  memory: Memory | null;
}

/** The first frames, for as long as the program kept building pipelines. */
export interface StartUp {
  frames: number;
  ns: number | null;
  pipeline_count: number;
  pipeline_ns: number;
  gpu_ns: number | null;
}

/** `bytes` is `live_bytes` plus what JavaScript dropped without destroy(). */
export type Holding = Record<'peak_bytes' | 'bytes' | 'live_bytes' | 'dropped_bytes', number>;

export interface Memory extends Holding {
  created_per_frame: Record<string, number | null>;
  labels: MemoryLabel[];
  course: Record<'frame' | 'bytes' | 'dropped_bytes' | 'least_bytes' | 'most_bytes', number>[];
}

export interface MemoryLabel extends Holding {
  label: string;
  kind: string;
  objects: number;
  created: number;
  /** Only the points at which it changed. */
  course: {frame: number; bytes: number}[];
}

export interface Device {
  name: string;
  driver: string;
  backend: string;
  software: boolean;
  lost: boolean;
  pass_stamps: boolean;
  encoder_stamps: boolean;
  in_pass_stamps: boolean;
  /** The driver relates its clock to the CPU's. */
  calibrated: boolean;
  resolution_ns: number | null;
  cpu_resolution_ns: number | null;
  fence_floor_low_ns: number | null;
  fence_floor_high_ns: number | null;
  sharing?: 'unchecked' | 'alone' | 'shared';
  rivals?: string | null;
}

export interface Sampling {
  every: number | null;
  overhead_budget: number | null;
  overhead_estimate_low: number | null;
  overhead_estimate_high: number | null;
}

export interface FrameFigures {
  seen: number;
  timed: number;
  rule: string | null;
  reason: string | null;
  max_fps: number | null;
  clock_uncertainty_ns: number | null;
  gpu: Stats | null;
  gpu_mean: Mean | null;
  sum: Stats | null;
  busy: Stats | null;
  span: Stats | null;
  cpu: Stats | null;
  undisturbed?: Stats | null;
  /** Frame time with every stamp, where `gpu` has what they add taken out. */
  stamped?: Stats | null;
  /** What stamps add to a frame. Without `ns` it is an estimate, and frame time includes it. */
  distortion?: {ns: number | null; low_ns: number; high_ns: number} | null;
}

/** The bounds are there when the percentiles are estimates. */
export interface Percentiles {
  count: number;
  p50_ns: number;
  p95_ns: number;
  p50_low_ns?: number;
  p50_high_ns?: number;
  p95_low_ns?: number;
  p95_high_ns?: number;
}

export interface Stats extends Percentiles {
  min_ns: number | null;
  max_ns: number;
  estimate: boolean;
  histogram: number[];
}

/** With its 95% interval, under a coarse clock. */
export interface Mean {
  count: number;
  ns: number | null;
  low_ns: number;
  high_ns: number;
}

export interface Scope extends InPart {
  name: string;
  kind: string;
  /** An index among all parts' scopes. */
  parent: number | null;
  calls: number;
  unmeasured: number;
  /** Of those, the calls that reference frames left unstamped. */
  references?: number;
  reason: string | null;
  source: string;
  activity: string;
  disturbs: boolean;
  share: number | null;
  gpu: Stats | null;
  cpu: Stats | null;
  gpu_mean: Mean | null;
  cpu_mean: Mean | null;
  work: Work | null;
  rates: Rates | null;
  pipelines: Pipeline[];
  pipelines_complete: boolean;
  /** Ids. */
  shaders: string[];
  /** Only where it adds to the name. */
  shader_name: string | null;
}

type Quantity =
  | 'dispatches' | 'workgroups' | 'invocations' | 'draws' | 'vertices' | 'instances' | 'triangles' | 'indirect_calls' | 'pixels' | 'buffer_bytes' | 'texture_bytes';

/** A call's medians. */
export interface Work extends Record<Quantity, number | null> {
  varies: boolean;
  workgroup_size: number[] | null;
  attachments: (Record<'type' | 'format', string | null> & Record<'width' | 'height' | 'layers' | 'samples', number | null>)[];
}

export interface Rates {
  ns_per_invocation: number | null;
  ns_per_pixel: number | null;
  uncertainty: number | null;
  /** If each bound byte moves once. */
  bytes_per_second: number | null;
  bandwidth_share: number | null;
  withheld_text: string | null;
}

export interface Pipeline {
  id: string;
  name: string;
  workgroup_size: number[] | null;
  subgroup_size: number | null;
  stages: (Record<'type' | 'entry_point' | 'overrides' | 'shader', string | null> & Record<'registers' | 'shared_bytes' | 'code_bytes', number | null>)[];
}

export interface Shader {
  id: string;
  name: string | null;
  language: string | null;
  source: string | null;
}

export interface Kernel extends InPart {
  name: string;
  calls: number;
  share: number | null;
  ns_per_frame: number | null;
  estimate: boolean;
  /** Some of its time is not counted. */
  partial: boolean;
  scopes: number[];
}

export interface Counter {
  name: string;
  count: number;
  latest: number;
  p50: number;
  p95: number;
}

export interface Finding extends InPart {
  id: string;
  symptom: string;
  evidence: string;
  next_step: string;
  /** Those that the evidence names, as indices among all parts' scopes. */
  scopes: number[];
}

export interface Hitch extends InPart {
  frame: number;
  interval_ns: number;
  usual_ns: number;
  pipelines: string[];
  pipeline_ns: number | null;
  upload_ns: number | null;
  extra_gpu_ns: number | null;
  scope: string | null;
  scope_ns: number | null;
  after_builds_ns: number | null;
  unexplained_ns: number | null;
}

export type Workload = Record<
  'commands' | 'workgroups' | 'invocations' | 'bytes_read' | 'bytes_written',
  number
>;

export interface Graph extends InPart {
  id: string;
  encodings: number;
  compiles: number;
  failures: number;
  failure: string | null;
  cpu: Percentiles | null;
  sum: Percentiles | null;
  span: Percentiles | null;
  undisturbed_span: Percentiles | null;
  used_count: number;
  unused_count: number;
  physical_count: number;
  imported_bytes: number;
  used_bytes: number;
  unused_bytes: number;
  physical_bytes: number;
  lower_bound_bytes: number;
  reuse: number;
  workload: Workload;
  /** In schedule order, and then the culled. */
  nodes: GraphNode[];
  resources: Resource[];
  allocations: Allocation[];
  counters: Counter[];
}

export interface GraphNode {
  id: string;
  kind: string;
  group: string | null;
  condition: string;
  condition_id: string | null;
  culled: boolean;
  skipped: number;
  reason: string | null;
  gpu: Percentiles | null;
  cpu: Percentiles | null;
  workload: Workload;
  uses: {resource: number; access: string}[];
  edges: {from: number; resource: number | null; kind: string}[];
}

export interface Resource {
  id: string;
  kind: string;
  origin: string;
  bytes: number;
  first_use: number | null;
  last_use: number | null;
  allocation: number | null;
  obstacle: string;
  blocker: number | null;
}

export interface Allocation {
  kind: string;
  transient_count: number;
  bytes: number;
}

export interface Timeline {
  /** The frames that a live snapshot covers; null for a whole run. */
  window: number | null;
  /** The numbers of the first and the last frame that the charts cover, if there are any. */
  first_frame: number | null;
  last_frame: number | null;
  /** What ends a frame. */
  rule_text: string;
  gpu: Course;
  cpu: Course;
  /** One for each of the part's scopes. Null if it is in no frame, or live data has too many. */
  passes: (PassCourse | null)[];
  /** Those that were kept whole, in order. */
  frames: Frame[];
  /** Sampled frames that are in the figures, but not among `frames`. */
  frames_left_out: number;
}

/** A time's bounds, if it is an estimate, and its reason, if it is missing. */
export interface Doubt {
  low_ns?: number;
  high_ns?: number;
  reason?: string;
}

export interface Point extends Doubt {
  frame: number;
  ns?: number;
  /** The pass is not in this frame. A longer gap has such a point at each end. */
  absent?: true;
}

export interface Course {
  /** Above 1, the points are the quickest and the slowest of each run of this many frames. */
  stretch: number;
  points: Point[];
  untimed: number;
  distribution: Distribution | null;
}

/** A scope's time in each frame: on the CPU if it is a CPU scope, and otherwise on the GPU. */
export interface PassCourse extends Course {
  /** Frames in which it has a time. */
  timed: number;
  /** Slowest first. */
  slowest: Point[];
  /** In a frame. Absent if no frame has several. */
  calls?: {fewest: number; most: number};
  /** Those of the charted frames, where the scope's own may differ: for several calls, and for a group. */
  figures?: {stats: Stats | null; mean: Mean | null};
}

export interface Distribution {
  from_ns: number;
  step_ns: number;
  counts: number[];
  /** Frames past the last bin. */
  above: number;
}

export interface Frame extends Doubt {
  number: number;
  detail: string;
  /** It is no frame, but what followed the last one, or a piece of an imported trace. */
  tail?: true;
  /** It followed a pause of the live display. It can be traced, but is in no figure. */
  after_pause?: true;
  /** Only the ends of its submits have stamps. */
  reference?: true;
  gpu_ns?: number;
  sum_ns?: number;
  busy_ns?: number;
  span_ns?: number;
  cpu_ns?: number;
  /** Where `gpu_at` 0 falls among the `cpu_at`s, if the clocks were correlated. */
  alignment?: {gpu_origin_at: number; uncertainty_ns: number};
  spans: Span[];
  spans_left_out?: number;
  runs: Run[];
  counters: {name: string; value: number}[];
}

export interface Span extends Doubt {
  name: string;
  kind: string;
  /** The index of its row among its part's scopes, if it has one. */
  scope?: number;
  parent?: number;
  /** An index among its graph's nodes. */
  node?: number;
  /** Absent for the first thread. */
  thread?: number;
  submit?: number;
  /** Absent for the first queue. */
  queue?: number;
  activity?: string;
  source?: string;
  /** Its GPU time is part of the frame's, and no second view of another span's. */
  counted?: true;
  /** Since the frame began. */
  cpu_at?: number;
  cpu_ns?: number;
  /** Since the frame's first GPU work. One too short to measure has a place too. */
  gpu_at?: number;
  gpu_ns?: number;
}

/** One encoding of a graph. */
export interface Run {
  graph: string;
  /** The span around it. */
  span: number;
  times_nodes: boolean;
  /** If not, the graph was compiled differently since, and its node indices no longer hold. */
  latest_plan: boolean;
  skipped: {name: string; kind: string; node: number}[];
}
