// What is known of a page's pipelines. src/web/pipelines.c keeps their names and catalog entries.
import {newId} from './resources.js';
import type {Watched} from './watched.js';

export type GpuPipeline = GPUComputePipeline | GPURenderPipeline;
export type Descriptor = Partial<GPUComputePipelineDescriptor & GPURenderPipelineDescriptor>;

export interface Pipeline {
  readonly id: number;
  readonly watched: Watched;
  /** In C. */
  readonly address: number;
  /** Of a workgroup; 0 if they are not known. */
  readonly invocations: number;
  /** As its descriptor has it; undefined if that was not seen. */
  readonly topology: string | undefined;
  /** How many bind groups it takes. */
  readonly groups: number;
}

/** The code of each shader module, and the number of groups in each pipeline layout. */
export const sources = new WeakMap<object, string>();
export const groupCounts = new WeakMap<object, number>();

const known = new WeakMap<object, Pipeline>();
const forgotten = new FinalizationRegistry<[Watched, number]>(([watched, address]) =>
  watched.rules.forgetPipeline(address)
);

/** As the catalog holds them. */
function overridesOf({constants}: GPUProgrammableStage): string {
  return Object.keys(constants ?? {})
    .sort()
    .map(key => `${key}=${Number(constants?.[key])}`)
    .join(', ');
}

function addStage(watched: Watched, type: string, stage: GPUProgrammableStage): void {
  const {module, entryPoint} = stage;
  const source = sources.get(module);
  const add = (code: number): void =>
    watched.c.addStage(
      watched.name(type),
      watched.name(entryPoint),
      watched.name(overridesOf(stage)),
      watched.name(module.label),
      code
    );
  if (source) watched.lend(source, add);
  else add(0);
}

/** A layout that is derived from a kernel has no more groups than its code names. */
function groupsOf({layout, compute}: Descriptor): number {
  if (typeof layout === 'object') return groupCounts.get(layout) ?? Infinity;
  const source = compute && sources.get(compute.module);
  let groups = source ? 0 : Infinity;
  for (const [, index] of source?.matchAll(/@\s*group\s*\(([^)]*)/g) ?? [])
    groups = Math.max(groups, Number(index) + 1 || Infinity);
  return groups;
}

export function describePipeline(watched: Watched, descriptor: Descriptor): Pipeline {
  const address = watched.c.beginPipeline();
  for (const type of ['compute', 'vertex', 'fragment'] as const) {
    const stage = descriptor[type];
    if (stage?.module && address) addStage(watched, type, stage);
  }
  return {
    id: newId(),
    watched,
    address,
    invocations: address && watched.c.endPipeline(address, watched.name(descriptor.label)),
    topology: descriptor.vertex && String(descriptor.primitive?.topology ?? 'triangle-list'),
    groups: groupsOf(descriptor)
  };
}

/** A bundle may hold the record for longer than the page holds its pipeline. */
export function keepPipeline(made: GpuPipeline, pipeline: Pipeline): Pipeline {
  known.set(made, pipeline);
  forgotten.register(pipeline, [pipeline.watched, pipeline.address]);
  return pipeline;
}

/** One that was made before the device was watched has only its label to go by. */
export function pipelineOf(watched: Watched, made: GpuPipeline): Pipeline {
  const pipeline = known.get(made);
  return pipeline?.watched === watched
    ? pipeline
    : keepPipeline(made, describePipeline(watched, {label: made.label}));
}
