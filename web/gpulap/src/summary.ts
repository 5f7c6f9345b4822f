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
}

/** One device. */
export interface Part {
  complete: boolean;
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
