// Hooks for what goes into passes and render bundles. In an untimed frame each only passes its call on.
import {own} from '../own.js';
import {pipelineOf, type GpuPipeline} from '../pipelines.js';
import {bufferOf, UNKNOWN_BUFFER, type Bound} from '../resources.js';
import {Latest, Tag} from '../tags.js';
import {POP, UNKNOWN_GROUP, Workload} from '../workload.js';
import {hookCreate} from './objects.js';
import {listed, type Hook} from './patch.js';

/** By open bundle encoder, and by open pass in a sampled frame. */
export const workloads = new Latest<Workload>();
const bundles = new WeakMap<object, Workload>();

type Argument = number | undefined;

/** Shows `see` the arguments of each call that the browser has accepted. */
function hookCall<Args extends unknown[]>(
  hook: Hook,
  owner: object,
  method: string,
  see: (work: Workload, ...args: Args) => void
): void {
  const show = see as (work: Workload, ...args: unknown[]) => void;
  hook(
    owner,
    method,
    real =>
      function (...args) {
        const result = real.apply(this, args);
        const work = workloads.get(this);
        if (work) show(work, args[0], args[1], args[2], args[3], args[4]);
        return result;
      }
  );
}

function groupOf(
  group: object | null | undefined,
  offsets: ArrayLike<number> | undefined,
  first: Argument,
  count: Argument
): Bound[] | undefined {
  if (!group) return undefined;
  const all = (Tag.get(group) as Bound[] | undefined) ?? UNKNOWN_GROUP;
  const moved = offsets ? (count ?? offsets.length) : 0;
  if (moved === 0) return all;
  // Its layout was not seen, or its offsets were no array.
  if (!all[moved - 1]?.dynamic) return [...all, UNKNOWN_BUFFER];
  return all.map((bound, at) =>
    at < moved
      ? bound.of.range(bound.offset + Number(offsets?.[Number(first ?? 0) + at]), bound.bytes)
      : bound
  );
}

function seeBuffer(
  work: Workload,
  _: unknown,
  buffer: GPUBuffer | null,
  offset = 0,
  size?: number
): void {
  if (buffer) work.bound.push([bufferOf(buffer).range(+offset, size === undefined ? size : +size)]);
}

function hookEither(hook: Hook, prototype: object, isCompute: boolean): void {
  hookCall(hook, prototype, 'setPipeline', (work, pipeline: GpuPipeline) => {
    if (work.watched.active) work.setPipeline(pipelineOf(work.watched, pipeline));
  });
  hookCall(
    hook,
    prototype,
    'setBindGroup',
    (work, index: number, group: object, offsets: number[], first: Argument, count: Argument) => {
      const bound = groupOf(group, offsets, first, count);
      if (isCompute) work.bound[index] = bound;
      else work.bound.push(bound);
    }
  );
  hookCall(hook, prototype, 'pushDebugGroup', (work, label) => work.addClue(String(label)));
  hookCall(hook, prototype, 'popDebugGroup', work => own.calling || work.addClue(POP));
}

function hookDraws(hook: Hook, prototype: object): void {
  hookEither(hook, prototype, false);
  hookCall(hook, prototype, 'setVertexBuffer', seeBuffer);
  hookCall(
    hook,
    prototype,
    'setIndexBuffer',
    (work, buffer: GPUBuffer, _, offset: Argument, size: Argument) =>
      seeBuffer(work, _, buffer, offset, size)
  );
  for (const way of ['', 'Indexed']) {
    hookCall(hook, prototype, `draw${way}`, (work, count: number, instances: Argument) =>
      work.draw(count >>> 0, instances === undefined ? 1 : instances >>> 0, way !== '')
    );
    hookCall(hook, prototype, `draw${way}Indirect`, work => work.drawIndirect(1));
    hookCall(hook, prototype, `multiDraw${way}Indirect`, (work, _from, _at, most: number, counts) =>
      work.drawIndirect(counts ? undefined : most >>> 0)
    );
  }
}

export const volumeOf = (x: number, y = 1, z = 1): number => (x >>> 0) * (y >>> 0) * (z >>> 0);

function hookBundles(hook: Hook): void {
  const {prototype} = GPURenderBundleEncoder;
  hookDraws(hook, prototype);
  hookCreate(hook, 'RenderBundleEncoder', (watched, encoder: object) =>
    workloads.add(encoder, new Workload(watched))
  );
  hook<GPURenderBundleEncoder, unknown[], GPURenderBundle>(
    prototype,
    'finish',
    real =>
      function (...args) {
        const bundle = real.apply(this, args);
        const work = workloads.take(this);
        if (!work) return bundle;
        bundles.set(bundle, work.finishBundle());
        work.watched.ledger.otherObjects++;
        return bundle;
      }
  );
  hook(
    GPURenderPassEncoder.prototype,
    'executeBundles',
    real =>
      function (...args) {
        const work = args.length > 0 && workloads.get(this);
        if (!work) return real.apply(this, args);
        const list = listed(args[0]) as GPURenderBundle[];
        real.call(this, list);
        return list.forEach(bundle => work.execute(bundles.get(bundle)));
      }
  );
}

export function hookWork(hook: Hook): void {
  const compute = GPUComputePassEncoder.prototype;
  hookEither(hook, compute, true);
  hookCall(hook, compute, 'dispatchWorkgroups', (work, x: number, y: Argument, z: Argument) =>
    work.dispatch(volumeOf(x, y, z))
  );
  hookCall(hook, compute, 'dispatchWorkgroupsIndirect', work => work.dispatch(undefined));
  hookDraws(hook, GPURenderPassEncoder.prototype);
  hookBundles(hook);
}
