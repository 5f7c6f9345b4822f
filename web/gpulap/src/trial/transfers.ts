// Follows a checking run's data through copies and submits, to what the program reads back.
import type {Hook} from '../hooks/patch.js';
import type {Watched} from '../watched.js';
import {after, listFirstArgument} from './after.js';
import {StepKind, type Step} from './messages.js';
import {numberOf, streams} from './stream.js';

const QUERY_BYTES = 8;
/** Formats whose texels in a copy are not those of the texture. Their bytes are compared exactly. */
const UNEVEN = /^(bc|etc|eac|astc)|-stencil8$/;

/** By encoder, and then by command buffer. */
const encoded = new WeakMap<object, Step[]>();

export function stepsOf(encoder: object): Step[] {
  if (!encoded.has(encoder)) encoded.set(encoder, []);
  return encoded.get(encoder) as Step[];
}

export const texelBytes = (watched: Watched, format: string): number =>
  watched.rules.textureBytes(watched.name(format), false, 1, 1, 1, 0);

function copyBuffer(from: GPUBuffer, ...rest: unknown[]): Step {
  const whole = rest[0] instanceof GPUBuffer ? [0, rest[0], 0, rest[1]] : rest;
  const [sourceOffset, to, offset, size = from.size - sourceOffset] =
    whole as [number, object, number, number?];
  const range = {resource: numberOf(to), offset: Number(offset), size: Number(size)};
  return {kind: StepKind.copy, ...range, source: numberOf(from), sourceOffset: Number(sourceOffset)};
}

const copyWhole = (from: object, to: object): Step => ({
  kind: StepKind.copy,
  resource: numberOf(to),
  source: numberOf(from)
});

function copyPictures(
  {texture, aspect}: GPUTexelCopyTextureInfo,
  {buffer, offset = 0, bytesPerRow, rowsPerImage}: GPUTexelCopyBufferInfo,
  size: GPUExtent3D
): Step[] {
  const extent = size as GPUExtent3DDict;
  const [width = 0, height = 1, layers = 1] =
    Symbol.iterator in size ? size : [extent.width, extent.height, extent.depthOrArrayLayers];
  const watched = streams.get(buffer)?.watched;
  const format = aspect === 'stencil-only' ? 'stencil8' : texture.format;
  const bytes = watched && !UNEVEN.test(format) && texelBytes(watched, format);
  if (!bytes) return [copyWhole(texture, buffer)];
  const rows = {format, width, height, texelBytes: bytes, rowBytes: bytesPerRow ?? width * bytes};
  return Array.from({length: Math.min(layers, texture.depthOrArrayLayers)}, (_, layer) => ({
    ...copyWhole(texture, buffer),
    kind: StepKind.copyPicture,
    offset: Number(offset) + layer * rows.rowBytes * (rowsPerImage ?? height),
    rows
  }));
}

function resolve(set: GPUQuerySet, _first: number, count: number, to: GPUBuffer, at: number): Step[] {
  const range = {resource: numberOf(to), offset: Number(at), size: QUERY_BYTES * count};
  if (set.type === 'timestamp') return [{kind: StepKind.timestamps, ...range}];
  const read = {kind: StepKind.read, resource: numberOf(set)};
  return [{kind: StepKind.work}, read, {kind: StepKind.write, ...range, layout: '*u'}];
}

function upload(buffer: GPUBuffer, offset = 0, size = buffer.size - offset): Step {
  return {kind: StepKind.upload, resource: numberOf(buffer), offset: Number(offset), size: Number(size)};
}

function hookCopies(hook: Hook): void {
  const encoder = GPUCommandEncoder.prototype;
  const on = <Args extends unknown[]>(method: string, steps: (...args: Args) => Step | Step[]): void =>
    after<object, Args>(hook, encoder, method, (self, _, ...args) =>
      stepsOf(self).push(...[steps(...args)].flat())
    );
  type Texels = GPUTexelCopyTextureInfo;
  on('copyBufferToBuffer', copyBuffer);
  on('copyBufferToTexture', (from: GPUTexelCopyBufferInfo, to: Texels) => copyWhole(from.buffer, to.texture));
  on('copyTextureToTexture', (from: Texels, to: Texels) => copyWhole(from.texture, to.texture));
  on('copyTextureToBuffer', copyPictures);
  on('clearBuffer', upload);
  on('resolveQuerySet', resolve);
  after(hook, encoder, 'finish', (self, commands) => encoded.set(commands, stepsOf(self)));
}

function hookQueue(hook: Hook): void {
  type Data = ArrayBuffer & {BYTES_PER_ELEMENT?: number};
  after(hook, GPUQueue.prototype, 'submit', (queue, _, list: object[]) => {
    for (const commands of list) streams.get(queue)?.add(stepsOf(commands).splice(0));
  });
  listFirstArgument(hook, GPUQueue.prototype, 'submit');
  after(
    hook,
    GPUQueue.prototype,
    'writeBuffer',
    (queue, _, ...args: [GPUBuffer, number, Data, number?, number?]) => {
      const [buffer, offset, {byteLength, BYTES_PER_ELEMENT: unit = 1}, first = 0, count] = args;
      const size = count === undefined ? byteLength - first * unit : count * unit;
      streams.get(queue)?.add([upload(buffer, offset, size)]);
    }
  );
}

function hookReadbacks(hook: Hook): void {
  const buffers = GPUBuffer.prototype;
  /** The frame in which each buffer's mapping for reading was asked for. */
  const asked = new WeakMap<object, number | undefined>();
  after(hook, GPUDevice.prototype, 'createBuffer', (device, buffer) => {
    const stream = streams.get(device);
    if (stream) streams.set(buffer, stream);
  });
  hook<GPUBuffer, [number]>(
    buffers,
    'mapAsync',
    real =>
      function (...args) {
        // The profiler may end the frame on this call.
        if (args[0] & GPUMapMode.READ) asked.set(this, streams.get(this)?.frame);
        return real.apply(this, args);
      }
  );
  after(hook, buffers, 'getMappedRange', (buffer, bytes: ArrayBuffer, offset: number = 0) => {
    const frame = asked.get(buffer);
    if (frame === undefined) return;
    const place = {resource: numberOf(buffer), offset: Number(offset)};
    streams.get(buffer)?.tellOutput({name: buffer.label, presented: false, frame, ...place}, bytes);
  });
  after(hook, buffers, 'destroy', buffer =>
    streams.get(buffer)?.add([{kind: StepKind.forget, resource: numberOf(buffer)}])
  );
}

export function hookTransfers(hook: Hook): void {
  hookCopies(hook);
  hookQueue(hook);
  hookReadbacks(hook);
}
