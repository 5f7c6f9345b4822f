// Hooks for the queue: writes, submits and waits.
import type {PageSubmit} from '../backend.js';
import {clock} from '../rest.js';
import {Activity} from '../timing.js';
import {ownerOf, type Mark, type Watched} from '../watched.js';
import {finished, type Encoding} from './encoders.js';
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

function beginWrite(watched: Watched, bytes: number): Mark | false {
  return bytes >= LEAST_TIMED_BYTES && beginWork(watched) && watched.mark();
}

function endWrite(watched: Watched, method: string, bytes: number, began: Mark | false): void {
  watched.uploadedBytes += bytes || 0;
  watched.backend.noteQueued();
  if (began) watched.endCpu(method, began, Activity.upload);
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

type Submit = PageSubmit['real'];

/** Takes the records of those that are this device's. */
function takeEncodings(watched: Watched, commands: GPUCommandBuffer[]): Encoding[] {
  const encodings = [];
  let passes = 0;
  for (const buffer of commands) {
    const encoding = finished.get(buffer);
    if (encoding?.watched !== watched) continue;
    finished.take(buffer);
    encodings.push(encoding);
    passes += encoding.passes;
  }
  sawSubmit(watched, passes);
  return encodings;
}

/** Has C make the page's submit, or hear that it was made. */
function tellSubmit(watched: Watched, encodings: Encoding[], call: PageSubmit | number): void {
  const {backend, c} = watched;
  const list = watched.scratch(encodings.length);
  let sampled = 0;
  let passes = 0;
  let dispatches = 0;
  let draws = 0;
  let uncountedDraws = 0;
  for (const encoding of encodings) {
    passes += encoding.passes;
    dispatches += encoding.dispatches;
    draws += encoding.draws;
    uncountedDraws += encoding.uncountedDraws;
    if (encoding.sampled && list) watched.words[list / 4 + sampled++] = encoding.number;
    else if (encoding.sampled !== undefined) c.noteUnsampled(encoding.passes, 1);
  }
  if (typeof call === 'number' || watched.timing || sampled > 0) {
    backend.pageSubmit = call;
    if (c.submit(sampled, list, passes, dispatches, draws, uncountedDraws)) watched.catchUp();
    backend.pageSubmit = 0;
  } else {
    call.real.call(watched.queue, call.commands);
    backend.noteQueued();
    if (c.sawUnsampledSubmit(passes) || !watched.animated) watched.catchUp();
  }
}

function submit(watched: Watched, real: Submit, commands: GPUCommandBuffer[]): void {
  beginWork(watched);
  const encodings = takeEncodings(watched, commands);
  if (watched.leasing) {
    const beganMs = clock.now();
    real.call(watched.queue, commands);
    const endedMs = clock.now();
    watched.backend.noteQueued();
    watched.backend.readbacks.expect();
    watched.rest.soon(() => tellSubmit(watched, encodings, endedMs), beganMs);
  } else {
    const call: PageSubmit = {real, commands, thrown: undefined};
    watched.tellCounts();
    tellSubmit(watched, encodings, call);
    if (call.thrown) throw call.thrown[0];
  }
  stayBusy(watched);
}

/** Most submits under a budget take this way, which makes no call to C. Returns whether it did. */
function submitUntold(watched: Watched, real: Submit, commands: GPUCommandBuffer[]): boolean {
  const {untold} = watched;
  const only = untold && commands.length === 1 && commands[0];
  const encoding = only && finished.get(only);
  if (!encoding || encoding.watched !== watched || encoding.sampled) return false;
  real.call(watched.queue, commands);
  finished.take(only);
  // Within a callback, those after the first with a pass tell nothing new.
  if (untold.passes === 0) sawSubmit(watched, encoding.passes);
  untold.passes += encoding.passes;
  untold.encoders++;
  watched.backend.noteQueued();
  return true;
}

const isCommands = (buffer: GPUCommandBuffer): boolean =>
  Boolean(finished.get(buffer)) || buffer instanceof GPUCommandBuffer;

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
        const commands = watched && listed(args[0]);
        if (!watched || !Array.isArray(commands)) return real.apply(this, args);
        if (submitUntold(watched, real, commands)) return undefined;
        // The browser refuses anything else with an exception, and the page may then submit the rest.
        return commands.every(isCommands)
          ? submit(watched, real, commands)
          : real.call(this, commands);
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
