// Finds what each dispatch and each render pass may read and write, and which shaders it runs.
import type {Hook} from '../hooks/patch.js';
import {sources, type Descriptor} from '../pipelines.js';
import {after, listFirstArgument} from './after.js';
import {StepKind, type Edit, type Step} from './messages.js';
import {entryPointId, writtenBindings, type WrittenBinding} from './rules.js';
import {noteView, numberOf, streams} from './stream.js';
import {editOf, STAGES} from './swaps.js';

interface Range {
  resource: number;
  offset?: number;
  size?: number;
}

interface Group {
  /** By binding. */
  ranges: Map<number, Range>;
  /** The bindings that take a dynamic offset, in the order of those. */
  dynamic: number[];
}

interface Pipeline {
  shaders: Step[];
  written: WrittenBinding[];
}

const keyOf = ({resource, offset, size}: Range): string => `${resource} ${offset} ${size}`;

class Work {
  readonly shaders = new Set<Step>();
  readonly reads = new Map<string, Step>();
  readonly writes = new Map<string, Step>();

  read(range: Range): void {
    this.reads.set(keyOf(range), {kind: StepKind.read, ...range});
  }

  write(range: Range, layout = ''): void {
    this.writes.set(`${keyOf(range)} ${layout}`, {kind: StepKind.write, ...range, layout});
  }

  include({shaders, reads, writes}: Work): void {
    for (const shader of shaders) this.shaders.add(shader);
    for (const [key, step] of reads) this.reads.set(key, step);
    for (const [key, step] of writes) this.writes.set(key, step);
  }

  get steps(): Step[] {
    return [{kind: StepKind.work}, ...this.shaders, ...this.reads.values(), ...this.writes.values()];
  }
}

/** A pass, or a render bundle's encoder. */
class Pass {
  pipeline: Pipeline | undefined;
  readonly groups: (Map<number, Range> | undefined)[] = [];
  work = new Work();

  constructor(private readonly encoded: Step[] = []) {}

  /** A draw or a dispatch. */
  run(indirect: unknown): void {
    const {work, groups, pipeline} = this;
    if (indirect instanceof GPUBuffer) work.read(rangeOf(indirect));
    for (const group of groups) group?.forEach(range => work.read(range));
    for (const shader of pipeline?.shaders ?? []) work.shaders.add(shader);
    for (const {group, binding, layout} of pipeline?.written ?? []) {
      const range = groups[group]?.get(binding);
      if (range) work.write(range, layout);
    }
  }

  endWork(): void {
    for (const step of this.work.steps) this.encoded.push(step);
    this.work = new Work();
  }
}

const dynamicBindings = new WeakMap<object, number[]>();
const groups = new WeakMap<object, Group>();
const pipelines = new WeakMap<object, Pipeline>();
const passes = new WeakMap<object, Pass>();
const bundles = new WeakMap<object, Work>();

function rangeOf(resource: object): Range {
  const {buffer = resource, offset = 0, size} = resource as Partial<GPUBufferBinding>;
  if (!(buffer instanceof GPUBuffer)) return {resource: numberOf(resource)};
  const bytes = buffer === resource ? buffer.size : (size ?? buffer.size - offset);
  return {resource: numberOf(buffer), offset: Number(offset), size: Number(bytes)};
}

function hookBindings(hook: Hook): void {
  const device = GPUDevice.prototype;
  after(hook, GPUTexture.prototype, 'createView', (texture, view) => noteView(view, texture));
  after(hook, device, 'createBindGroupLayout', (_, layout, given: GPUBindGroupLayoutDescriptor) => {
    const dynamic = [...given.entries].filter(({buffer}) => buffer?.hasDynamicOffset);
    const bindings = dynamic.map(({binding}) => Number(binding)).sort((a, b) => a - b);
    dynamicBindings.set(layout, bindings);
  });
  after(hook, device, 'createBindGroup', (_, group, {layout, entries}: GPUBindGroupDescriptor) => {
    const ranges = new Map<number, Range>();
    for (const {binding, resource} of entries)
      if (!(resource instanceof GPUSampler)) ranges.set(Number(binding), rangeOf(resource));
    groups.set(group, {ranges, dynamic: dynamicBindings.get(layout) ?? []});
  });
}

function hookPipelines(hook: Hook, edits: Edit[]): void {
  const describe = (device: GPUDevice, made: object, descriptor: Descriptor): void => {
    const watched = streams.get(device)?.watched;
    const pipeline: Pipeline = {shaders: [], written: []};
    for (const stage of STAGES) {
      const {module, entryPoint} = descriptor[stage] ?? {};
      const [edit, code] = module ? [editOf.get(module), sources.get(module)] : [];
      if (!watched || !code) continue;
      pipeline.shaders.push({
        kind: StepKind.shader,
        resource: entryPointId(watched, code, stage, entryPoint),
        edits: edit ? [edits.indexOf(edit)] : [],
        layout: entryPoint ?? stage
      });
      pipeline.written.push(...writtenBindings(watched, code, entryPoint));
    }
    // The program gets its pipeline later than this does, and any error too.
    const keep = (built: object): unknown => pipelines.set(built, pipeline);
    if (made instanceof Promise) made.then(keep, () => {});
    else keep(made);
  };
  for (const kind of ['Compute', 'Render'])
    for (const ending of ['', 'Async'])
      after(hook, GPUDevice.prototype, `create${kind}Pipeline${ending}`, describe);
}

function bind(group: Group | undefined, offsets: number[]): Map<number, Range> | undefined {
  if (!group?.dynamic.length) return group?.ranges;
  const ranges = new Map(group.ranges);
  group.dynamic.forEach((binding, at) => {
    const range = ranges.get(binding);
    if (range) ranges.set(binding, {...range, offset: (range.offset ?? 0) + Number(offsets[at] ?? 0)});
  });
  return ranges;
}

function hookCommands(hook: Hook, prototype: object): void {
  const on = <Args extends unknown[]>(
    methods: string,
    see: (pass: Pass, ...args: Args) => unknown
  ): void => {
    for (const method of methods.split(' '))
      after<object, Args>(hook, prototype, method, (encoder, _, ...args) => {
        const pass = passes.get(encoder);
        if (pass) see(pass, ...args);
      });
  };
  const read = (pass: Pass, buffer?: object | null): unknown =>
    buffer && pass.work.read(rangeOf(buffer));
  on('setPipeline', (pass, pipeline: object) => (pass.pipeline = pipelines.get(pipeline)));
  on('setBindGroup', (pass, index: number, group: object, ...rest: [Iterable<number>?, number?, number?]) => {
    const [offsets = [], first = 0, count] = rest;
    const given = count === undefined ? offsets : (offsets as Uint32Array).subarray(first, first + count);
    pass.groups[index] = bind(groups.get(group), [...given]);
  });
  on('setIndexBuffer', read);
  on('setVertexBuffer', (pass, _: number, buffer?: object) => read(pass, buffer));
  on('draw drawIndexed drawIndirect drawIndexedIndirect multiDrawIndirect multiDrawIndexedIndirect',
    (pass, first: unknown) => pass.run(first));
  on('dispatchWorkgroups dispatchWorkgroupsIndirect', (pass, first: unknown) => {
    pass.run(first);
    pass.endWork();
  });
  on('executeBundles', (pass, list: object[]) => {
    for (const bundle of list) pass.work.include(bundles.get(bundle) ?? new Work());
  });
}

function attach(work: Work, descriptor: GPURenderPassDescriptor): void {
  const use = (target: object | undefined, reads: boolean, writes = true): void => {
    if (target && reads) work.read(rangeOf(target));
    if (target && writes) work.write(rangeOf(target));
  };
  for (const color of descriptor.colorAttachments) {
    use(color?.view, color?.loadOp === 'load');
    use(color?.resolveTarget, false);
  }
  const depth = descriptor.depthStencilAttachment;
  const isLoaded = depth?.depthLoadOp !== 'clear' || depth.stencilLoadOp === 'load';
  use(depth?.view, isLoaded, Boolean(depth?.depthLoadOp ?? depth?.stencilLoadOp));
  use(descriptor.occlusionQuerySet, false);
}

/** `stepsOf` gives the list of an encoder's steps so far. */
export function hookPasses(hook: Hook, edits: Edit[], stepsOf: (encoder: object) => Step[]): void {
  const [commands, render] = [GPUCommandEncoder.prototype, GPURenderPassEncoder.prototype];
  hookBindings(hook);
  hookPipelines(hook, edits);
  for (const prototype of [GPUComputePassEncoder.prototype, render, GPURenderBundleEncoder.prototype])
    hookCommands(hook, prototype);
  listFirstArgument(hook, render, 'executeBundles');
  after(hook, commands, 'beginComputePass', (encoder, made) =>
    passes.set(made, new Pass(stepsOf(encoder)))
  );
  after(hook, commands, 'beginRenderPass', (encoder, made, descriptor: GPURenderPassDescriptor) => {
    const pass = new Pass(stepsOf(encoder));
    attach(pass.work, descriptor);
    passes.set(made, pass);
  });
  after(hook, render, 'end', made => passes.get(made)?.endWork());
  after(hook, GPUDevice.prototype, 'createRenderBundleEncoder', (_, made) => passes.set(made, new Pass()));
  after(hook, GPURenderBundleEncoder.prototype, 'finish', (encoder, bundle) =>
    bundles.set(bundle, passes.get(encoder)?.work ?? new Work())
  );
}
