// Sums up what a pass or a bundle runs, by the rules of src/timeline/workload.h. A frame may have
// many thousands of draws, so C gets only the sums.
import type {Pipeline} from './pipelines.js';
import {UNKNOWN_BUFFER, UNKNOWN_TEXTURE, type Bound} from './resources.js';
import type {Watched} from './watched.js';

/** Bits of lap_workload's `unknown`. */
const WORKGROUPS = 1 << 1;
const INVOCATIONS = 1 << 2;
const DRAWS = 1 << 3;
const VERTICES_AND_INSTANCES = (1 << 4) | (1 << 5);
const TRIANGLES = 1 << 6;
const INDIRECT_CALLS = 1 << 7;
const PIXELS = 1 << 8;
const BUFFER_BYTES = 1 << 9;
const TEXTURE_BYTES = 1 << 10;

/** Stands for a bind group that was made before the hooks. */
export const UNKNOWN_GROUP = [UNKNOWN_BUFFER, UNKNOWN_TEXTURE];

/** A pipeline that was set, a debug group's label, or one of these. */
export type Clue = Pipeline | string | typeof POP | typeof WORK;
export const POP = -1;
export const WORK = -2;

/** Within a turn, each range counts once. */
let turn = 0;

function isFirst({of, offset, bytes}: Bound): boolean {
  if (of.turn !== turn) {
    of.turn = turn;
    of.offset = offset;
    of.bytes = bytes;
    of.more = undefined;
    return true;
  }
  if (of.offset === offset && of.bytes === bytes) return false;
  const more = (of.more ??= new Map());
  const key = (more.get(offset) ?? bytes) === bytes ? offset : `${offset} ${bytes}`;
  return more.size < more.set(key, bytes).size;
}

export class Workload {
  dispatches = 0;
  workgroups = 0;
  invocations = 0;
  draws = 0;
  vertices = 0;
  instances = 0;
  triangles = 0;
  indirectCalls = 0;
  bufferBytes = 0;
  textureBytes = 0;
  unknown = 0;
  /** Calls that made a number of draws that cannot be known. */
  uncountedDraws = 0;
  /** Those that ran, each once. Undefined stands for any that are not known. */
  readonly pipelines: (Pipeline | undefined)[] = [];
  /** A compute pass's groups by their index; or all that a render pass or a bundle has bound. */
  bound: (Bound[] | undefined)[] = [];
  /** The one that is set. */
  pipeline: Pipeline | undefined;
  /** Whether work has come since the last pipeline or debug group. */
  #working = false;

  constructor(
    readonly watched: Watched,
    /** In order, if they are needed for a name. */
    readonly clues?: Clue[]
  ) {}

  addClue(clue: Clue): void {
    this.clues?.push(clue);
    this.#working = false;
  }

  setPipeline(pipeline: Pipeline): void {
    if (pipeline !== this.pipeline) this.addClue((this.pipeline = pipeline));
  }

  draw(vertices: number, instances: number, indexed: boolean): void {
    if (!this.#working) this.#beginWork();
    this.draws++;
    this.vertices += vertices * instances;
    this.instances += instances;
    const topology = this.pipeline?.topology;
    const isStrip = topology === 'triangle-strip';
    if (topology === 'triangle-list') this.triangles += Math.floor(vertices / 3) * instances;
    // Its indices may restart a strip.
    else if (!topology || (isStrip && indexed)) this.unknown |= TRIANGLES;
    else if (isStrip && vertices > 2) this.triangles += (vertices - 2) * instances;
  }

  /** Their number is undefined if that is in a buffer too. */
  drawIndirect(draws: number | undefined): void {
    if (!this.#working) this.#beginWork();
    this.draws += draws ?? 0;
    this.indirectCalls += draws ?? 1;
    if (draws !== 0) this.unknown |= VERTICES_AND_INSTANCES | TRIANGLES;
    if (draws === undefined) this.#leaveUncounted();
  }

  /** Their number is undefined if it is in a buffer. */
  dispatch(workgroups: number | undefined): void {
    if (!this.#working) this.#beginWork();
    const {pipeline} = this;
    this.dispatches++;
    this.#countBound(pipeline?.groups);
    if (workgroups === undefined) {
      this.indirectCalls++;
      this.unknown |= WORKGROUPS | INVOCATIONS;
      return;
    }
    this.workgroups += workgroups;
    if (pipeline?.invocations) this.invocations += workgroups * pipeline.invocations;
    else if (workgroups) this.unknown |= INVOCATIONS;
  }

  /** Undefined stands for one that was made before the hooks. */
  execute(bundle: Workload | undefined): void {
    this.addClue(WORK);
    this.pipeline = undefined;
    if (bundle?.watched !== this.watched) {
      this.#leaveUncounted();
      this.unknown |= VERTICES_AND_INSTANCES | TRIANGLES | INDIRECT_CALLS;
      this.bound.push(UNKNOWN_GROUP);
      return this.#ran(undefined);
    }
    this.draws += bundle.draws;
    this.vertices += bundle.vertices;
    this.instances += bundle.instances;
    this.triangles += bundle.triangles;
    this.indirectCalls += bundle.indirectCalls;
    this.unknown |= bundle.unknown;
    this.bound.push(bundle.bound[0]);
    for (const pipeline of bundle.pipelines) this.#ran(pipeline);
  }

  /** A bundle is run many times, so its ranges become one list without repeats. */
  finishBundle(): this {
    turn++;
    this.bound = [this.bound.flatMap(group => group?.filter(isFirst) ?? [])];
    return this;
  }

  /** Hands C the sums. Pixels are undefined for compute, and negative if they are not known. */
  tell(pixels?: number): void {
    if (pixels !== undefined) this.#countBound();
    this.watched.c.setWorkload(
      this.dispatches,
      this.workgroups,
      this.invocations,
      this.draws,
      this.vertices,
      this.instances,
      this.triangles,
      this.indirectCalls,
      Math.max(pixels ?? 0, 0),
      this.bufferBytes,
      this.textureBytes,
      this.unknown | ((pixels ?? 0) < 0 ? PIXELS : 0)
    );
  }

  #beginWork(): void {
    this.clues?.push(WORK);
    this.#working = true;
    this.#ran(this.pipeline);
  }

  #ran(pipeline: Pipeline | undefined): void {
    if (!this.pipelines.includes(pipeline)) this.pipelines.push(pipeline);
  }

  #leaveUncounted(): void {
    this.uncountedDraws++;
    this.unknown |= DRAWS;
  }

  #countBound(groups = Infinity): void {
    turn++;
    for (let index = 0; index < this.bound.length && index < groups; index++) {
      const group = this.bound[index];
      for (let at = 0; group && at < group.length; at++) {
        const bound = group[at] as Bound;
        const {isTexture} = bound.of;
        if (bound.bytes < 0) this.unknown |= isTexture ? TEXTURE_BYTES : BUFFER_BYTES;
        else if (!isFirst(bound)) continue;
        else if (isTexture) this.textureBytes += bound.bytes;
        else this.bufferBytes += bound.bytes;
      }
    }
  }
}
