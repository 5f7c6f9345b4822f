// Hooks for the queue: writes, submits and waits.
import {Activity} from '../timing.js';
import {ownerOf, type Watched} from '../watched.js';
import {finished, passless, type Count, type Encoding} from './encoders.js';
import {listed, type Hook} from './patch.js';
import {beginWork, sawSubmit, stayBusy} from './ticks.js';

/** A page's clock cannot tell a smaller write from none, and a frame may have thousands. */
const LEAST_TIMED_BYTES = 16_384;

type Data = ArrayBuffer | (ArrayBufferView & {BYTES_PER_ELEMENT?: number}) | undefined;

function bytesForBuffer(data: Data, offset: unknown, size: unknown): number {
  const unit = (data as Uint8Array | undefined)?.BYTES_PER_ELEMENT ?? 1;
  if (size !== undefined) return Number(size) * unit;
  return (data?.byteLength ?? 0) - Number(offset ?? 0) * unit;
}

function bytesForTexture(
  watched: Watched,
  to: unknown,
  size: unknown,
  sourceBytes: number
): number {
  const {texture, aspect} = (to ?? {}) as Partial<GPUTexelCopyTextureInfo>;
  const {width, height, depthOrArrayLayers} = (size ?? {}) as Partial<GPUExtent3DDict>;
  const [columns = 0, rows = 1, layers = 1] = Array.isArray(size)
    ? (size as number[])
    : [width, height, depthOrArrayLayers];
  const format = watched.name(texture?.format);
  return watched.rules.textureBytes(
    format,
    aspect === 'stencil-only',
    columns,
    rows,
    layers,
    sourceBytes
  );
}

function beginWrite(watched: Watched, bytes: number): number {
  return bytes >= LEAST_TIMED_BYTES && beginWork(watched) ? watched.c.elapsed() : -1;
}

function endWrite(watched: Watched, method: string, bytes: number, began: number): void {
  watched.uploadedBytes += bytes || 0;
  watched.backend.noteQueued();
  if (began >= 0) watched.endCpu(method, began, Activity.upload);
}

/** It is called for each object in a frame. Since `args` goes nowhere else, no array is made. */
function hookWriteBuffer(hook: Hook): void {
  hook(
    GPUQueue.prototype,
    'writeBuffer',
    real =>
      function (...args) {
        const watched = ownerOf(this);
        if (!watched) return real.apply(this, args);
        const bytes = bytesForBuffer(args[2] as Data, args[3], args[4]);
        const began = beginWrite(watched, bytes);
        real.apply(this, args);
        return endWrite(watched, 'writeBuffer', bytes, began);
      }
  );
}

/** `toAt` and `sizeAt` are the places of the destination and the extent among its arguments. */
function hookTextureWrite(hook: Hook, method: string, toAt: number, sizeAt: number): void {
  hook(
    GPUQueue.prototype,
    method,
    real =>
      function (...args) {
        const watched = ownerOf(this);
        if (!watched || args.length <= sizeAt) return real.apply(this, args);
        const size = (args[sizeAt] = listed(args[sizeAt]));
        const [, data, layout] = args as [unknown, Data, GPUTexelCopyBufferLayout?];
        const sourceBytes = (data?.byteLength ?? 0) - Number(layout?.offset ?? 0);
        const bytes = bytesForTexture(watched, args[toAt], size, sourceBytes);
        const began = beginWrite(watched, bytes);
        real.apply(this, args);
        return endWrite(watched, method, bytes, began);
      }
  );
}

function submitThroughC(
  watched: Watched,
  sampled: Encoding[],
  passes: number,
  call: () => void
): void {
  const total = (kind: Count): number => sampled.reduce((sum, encoding) => sum + encoding[kind], 0);
  // An exception must not unwind through C.
  const thrown: unknown[] = [];
  watched.backend.pageSubmit = () => {
    try {
      call();
    } catch (error) {
      thrown.push(error);
    }
  };
  const numbers = new Uint32Array(sampled.map(encoding => encoding.number));
  watched.lend(new Uint8Array(numbers.buffer), list =>
    watched.c.submit(
      numbers.length,
      list,
      passes,
      total('dispatches'),
      total('draws'),
      total('uncounted draws')
    )
  );
  watched.catchUp();
  if (thrown.length > 0) throw thrown[0];
}

/** How many passes it holds is not known, only whether it has any. It spoils a timed frame. */
const untagged = (passes: number) => ({passes, sampled: false}) as const;
const UNTAGGED = untagged(1);
const PASSLESS = untagged(0);

function contentOf(watched: Watched, buffer: object): Encoding | typeof UNTAGGED | undefined {
  const encoding = finished.get(buffer);
  if (encoding) return encoding.watched === watched ? encoding : undefined;
  if (!watched.leavesUntagged) return undefined;
  return passless.get(buffer) ? PASSLESS : UNTAGGED;
}

function submit(watched: Watched, commands: GPUCommandBuffer[], call: () => void): void {
  const sampled: Encoding[] = [];
  let passes = 0;
  const timing = beginWork(watched);
  for (const buffer of commands) {
    const encoding = contentOf(watched, buffer);
    if (!encoding) continue;
    passes += encoding.passes;
    if (encoding.sampled) sampled.push(encoding);
    else if (encoding.sampled === false) watched.c.noteUnsampled(encoding.passes, 1);
  }
  watched.countUploads();
  sawSubmit(watched, passes);
  if (timing || sampled.length > 0) {
    submitThroughC(watched, sampled, passes, call);
  } else {
    call();
    watched.backend.noteQueued();
    if (watched.c.sawUnsampledSubmit(passes) || !watched.animated) watched.catchUp();
  }
  stayBusy(watched);
}

/** Most submits under a budget take this way, which makes no call to C. Returns whether it did. */
function submitUntold(watched: Watched, commands: unknown, call: () => void): boolean {
  const {untold} = watched;
  const only: unknown = Array.isArray(commands) && commands.length === 1 && commands[0];
  const encoding = untold && only ? contentOf(watched, Object(only) as object) : undefined;
  if (!untold || !encoding || encoding.sampled) return false;
  call();
  untold.passes += encoding.passes;
  untold.encoders++;
  sawSubmit(watched, encoding.passes);
  watched.backend.noteQueued();
  return true;
}

export function hookQueue(hook: Hook): void {
  hookWriteBuffer(hook);
  hookTextureWrite(hook, 'writeTexture', 0, 3);
  hookTextureWrite(hook, 'copyExternalImageToTexture', 1, 2);
  hook<GPUQueue, [Iterable<GPUCommandBuffer>]>(
    GPUQueue.prototype,
    'submit',
    real =>
      function (...args) {
        const watched = ownerOf(this);
        if (!watched || !args[0]?.[Symbol.iterator]) return real.apply(this, args);
        if (submitUntold(watched, args[0], () => real.call(this, args[0]))) return undefined;
        const commands = [...args[0]];
        // The browser refuses these with an exception, and the page may then submit the rest.
        if (!commands.every(buffer => buffer instanceof GPUCommandBuffer))
          return real.call(this, commands);
        return submit(watched, commands, () => real.call(this, commands));
      }
  );
  hook<GPUQueue, [], Promise<undefined>>(
    GPUQueue.prototype,
    'onSubmittedWorkDone',
    real =>
      function () {
        const watched = ownerOf(this);
        watched?.saw('sawWait');
        const done = real.call(this);
        void watched?.cadence.waitFor(watched.backend.follow(done));
        return watched?.awaits.follow('onSubmittedWorkDone', done) ?? done;
      }
  );
  hook(
    GPUDevice.prototype,
    'destroy',
    real =>
      function () {
        ownerOf(this)?.destroy();
        return real.call(this);
      }
  );
}
