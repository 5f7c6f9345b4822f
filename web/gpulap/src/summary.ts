// The commonest members of `gpulap report --json`. Times are nanoseconds, and null if not measured.

export interface Statistics {
  count: number;
  p50_ns: number;
  p95_ns: number;
  total_ns: number;
  min_ns: number | null;
  max_ns: number;
  /** If so, each percentile is the middle of its bounds. */
  estimate: boolean;
  p50_low_ns?: number;
  p50_high_ns?: number;
  p95_low_ns?: number;
  p95_high_ns?: number;
  histogram: number[];
}

/** Under a coarse clock: a mean, with its 95% interval. */
export interface Mean {
  count: number;
  ns: number | null;
  low_ns: number;
  high_ns: number;
}

/** What one call of a row did: the median of each count. Null where it is not known. */
export interface Work {
  dispatches: number | null;
  workgroups: number | null;
  invocations: number | null;
  draws: number | null;
  vertices: number | null;
  instances: number | null;
  triangles: number | null;
  /** Their sizes are in a buffer, so the counts that they add to are unknown. */
  indirect_calls: number | null;
  pixels: number | null;
  /** Bound, whether or not they were read. */
  buffer_bytes: number | null;
  texture_bytes: number | null;
  /** Whether its calls differ. */
  varies: boolean;
  /** Null unless all its kernels agree. */
  workgroup_size: [number, number, number] | null;
  attachments: Attachment[];
}

export interface Attachment {
  type: string | null;
  format: string | null;
  width: number | null;
  height: number | null;
  layers: number | null;
  samples: number | null;
}

export interface Pipeline {
  id: string;
  name: string;
  workgroup_size: [number, number, number] | null;
  subgroup_size: number | null;
  stages: {
    type: string;
    entry_point: string;
    overrides: string | null;
    /** An id in the summary's `shaders`. */
    shader: string | null;
    registers: number | null;
    shared_bytes: number | null;
    code_bytes: number | null;
  }[];
}

export interface Shader {
  /** A hash of its code. */
  id: string;
  name: string | null;
  /** The id of the original, if this is an edit that `--shaders` swapped in. */
  replaces: string | null;
  language: string | null;
  /** Null if it was left out. */
  source: string | null;
}

/** A row's time, set against its work. */
export interface Rates {
  ns_per_invocation: number | null;
  ns_per_pixel: number | null;
  uncertainty: number | null;
  /** It assumes that each bound byte moves once. */
  bytes_per_second: number | null;
  bandwidth_share: number | null;
  /** Why there is no `bytes_per_second`. */
  withheld: string | null;
  withheld_text: string | null;
}

/** One kernel's total, across the passes that ran it. */
export interface Kernel {
  name: string;
  part: number;
  calls: number;
  share: number | null;
  ns_per_frame: number | null;
  estimate: boolean;
  /** Whether some of its calls have no time. */
  partial: boolean;
  /** Indices in `scopes`. */
  scopes: number[];
}

interface Bytes {
  peak_bytes: number;
  /** At the last frame's end: the sum of the next two. */
  bytes: number;
  live_bytes: number;
  /** Collected without `destroy()`, so not known to be freed. */
  dropped_bytes: number;
}

/** Buffers and textures. */
export interface Memory extends Bytes {
  /** Medians. */
  created_per_frame: Record<
    'buffers' | 'textures' | 'pipelines' | 'shaders' | 'bind_groups' | 'other_objects',
    number | null
  >;
  /** Largest first. */
  labels: (Bytes & {
    label: string;
    kind: 'buffers' | 'textures';
    objects: number;
    created: number;
    course: {frame: number; bytes: number}[];
  })[];
  course: {
    frame: number;
    bytes: number;
    dropped_bytes: number;
    least_bytes: number;
    most_bytes: number;
  }[];
}

export interface Scope {
  name: string;
  kind: string;
  part: number;
  /** An index in `scopes`. */
  parent: number | null;
  calls: number;
  unmeasured: number;
  reason: string | null;
  share: number | null;
  gpu: Statistics | null;
  cpu: Statistics | null;
  gpu_mean: Mean | null;
  cpu_mean: Mean | null;
  /** Null for a group or a CPU scope. */
  work: Work | null;
  pipelines: Pipeline[];
  /** False if it ran more than are listed. */
  pipelines_complete: boolean;
  /** Ids in the summary's `shaders`. */
  shaders: string[];
  /** Where it adds to the row's name. */
  shader_name: string | null;
  rates: Rates | null;
}

/** One device. */
export interface Part {
  complete: boolean;
  /** The page's address, or the script's name. */
  program: string | null;
  host: 'javascript' | 'library' | 'unmodified' | null;
  source: 'timestamps' | 'fence';
  detail: string;
  device: {
    name: string;
    software: boolean;
    lost: boolean;
    resolution_ns: number | null;
    cpu_resolution_ns: number | null;
    fence_floor_high_ns: number | null;
  };
  /** The page's own, whether it handled them or not. */
  errors: {validation: number; out_of_memory: number; first: string | null};
  memory: Memory | null;
  /** The first frames, in which pipelines were built. */
  start_up: {frames: number; ns: number | null; pipeline_count: number; pipeline_ns: number} | null;
  frames: {
    seen: number;
    timed: number;
    dropped: number;
    rule: string;
    reason: string | null;
    max_fps: number | null;
    gpu: Statistics | null;
    gpu_mean: Mean | null;
    cpu: Statistics | null;
    /** Frame time in the reference frames, which have few stamps. */
    reference?: Statistics | null;
  };
}

/** With one device, its part's members are at the top level too. */
export interface Summary extends Partial<Omit<Part, 'frames'>> {
  v: 1;
  frames: Pick<Part['frames'], 'seen' | 'timed' | 'dropped'> & Partial<Part['frames']>;
  parts: Part[];
  scopes: Scope[];
  shaders: Shader[];
  /** Whether any of those has its source. */
  holds_source: boolean;
  /** Costliest first. */
  kernels: Kernel[];
  counters: {
    name: string;
    part: number;
    count: number;
    latest: number;
    p50: number;
    p95: number;
    total: number;
  }[];
  findings: {id: string; part: number; message: string}[];
  hitches: {
    frame: number;
    part: number;
    interval_ns: number;
    usual_ns: number;
    pipelines: string[];
  }[];
}
