// Hooks for a page's other objects: their memory, their number, and what each bind group holds.
import {groupCounts} from '../pipelines.js';
import {
  bufferOf,
  bytesOf,
  newId,
  Texture,
  textureOf,
  UNKNOWN_TEXTURE,
  viewOf
} from '../resources.js';
import type {Bound, Resource, View} from '../resources.js';
import {Tag} from '../tags.js';
import {ownerOf, type Watched} from '../watched.js';
import type {Hook} from './patch.js';
import {beginWork, sawCanvasFrame} from './ticks.js';

/** By bind group layout: the bindings that take a dynamic offset, in the order of those. */
const dynamicBindings = new WeakMap<object, number[]>();
/** A canvas has a new texture in each frame. They share a record while they are alike. */
const canvases = new WeakMap<object, {device: GPUDevice | undefined; texture?: Texture}>();

const MOST_LAYERS = 1 << 16;

/** Shows `see` what a watched device has made. A list in the descriptor may have been used up. */
export function hookCreate<Made, Descriptor>(
  hook: Hook,
  kind: string,
  see: (watched: Watched, made: Made, descriptor: Descriptor) => void
): void {
  hook<GPUDevice, [Descriptor], Made>(
    GPUDevice.prototype,
    `create${kind}`,
    real =>
      function (...args) {
        const made = real.apply(this, args);
        const watched = ownerOf(this);
        if (watched) see(watched, made, args[0]);
        return made;
      }
  );
}

/** Undefined for a sampler. */
function boundBy(watched: Watched, resource: object, dynamic: boolean): Bound | undefined {
  if (resource instanceof GPUSampler) return undefined;
  const {buffer = resource, offset = 0, size} = resource as Partial<GPUBufferBinding>;
  if (buffer instanceof GPUBuffer) {
    const bytes = buffer === resource || size === undefined ? undefined : Number(size);
    return bufferOf(buffer).range(Number(offset), bytes, dynamic);
  }
  const view = viewOf(resource);
  if (!view) return UNKNOWN_TEXTURE;
  const place = view.firstMip * MOST_LAYERS + view.firstLayer;
  return view.texture.range(place, bytesOf(watched, view) || -1);
}

/** Its tag lists what it binds, and first those that take a dynamic offset. */
function seeBindGroup(watched: Watched, group: object, descriptor: GPUBindGroupDescriptor): void {
  const {layout, entries} = descriptor;
  watched.ledger.bindGroups++;
  if (!Array.isArray(entries)) return;
  const dynamic = dynamicBindings.get(layout) ?? [];
  const all: (Bound | undefined)[] = dynamic.map(() => undefined);
  for (const {binding, resource} of entries as GPUBindGroupEntry[]) {
    const at = dynamic.indexOf(Number(binding));
    all[at < 0 ? all.length : at] = boundBy(watched, resource, at >= 0);
  }
  Tag.set(group, all.filter(Boolean));
}

function hookLayouts(hook: Hook): void {
  hookCreate(hook, 'Sampler', watched => watched.ledger.otherObjects++);
  hookCreate(
    hook,
    'PipelineLayout',
    (watched, layout: object, given: GPUPipelineLayoutDescriptor) => {
      const {bindGroupLayouts} = given;
      watched.ledger.otherObjects++;
      if (Array.isArray(bindGroupLayouts)) groupCounts.set(layout, bindGroupLayouts.length);
    }
  );
  hookCreate(
    hook,
    'BindGroupLayout',
    (watched, layout: object, given: GPUBindGroupLayoutDescriptor) => {
      watched.ledger.otherObjects++;
      if (!Array.isArray(given.entries)) return;
      const bindings = (given.entries as GPUBindGroupLayoutEntry[])
        .filter(({buffer}) => buffer?.hasDynamicOffset)
        .map(({binding}) => Number(binding));
      dynamicBindings.set(
        layout,
        bindings.sort((first, second) => first - second)
      );
    }
  );
  hookCreate(hook, 'BindGroup', seeBindGroup);
}

/** For buffers or textures. */
function hookLife(hook: Hook, prototype: GPUBuffer | GPUTexture): void {
  hook(
    prototype,
    'destroy',
    real =>
      function () {
        real.call(this);
        const holding = (Tag.get(this) as Resource | undefined)?.holding;
        holding?.ledger.remove(holding, true);
      }
  );
  hook(
    prototype,
    'label',
    real =>
      function (label) {
        real.call(this, label);
        const resource = Tag.get(this) as Resource | undefined;
        if (resource instanceof Texture && resource.label !== this.label) {
          // Passes that C has yet to hear of go by the old label.
          resource.watched?.wake();
          Object.assign(resource, {id: newId(), label: this.label});
        }
        resource?.holding?.ledger.relabel(resource.holding, this.label);
      },
    'set'
  );
}

function hookBuffers(hook: Hook): void {
  hookLife(hook, GPUBuffer.prototype);
  hookCreate(hook, 'Buffer', (watched, buffer: GPUBuffer, given: GPUBufferDescriptor) => {
    const resource = bufferOf(buffer);
    if (given.usage & (GPUBufferUsage.MAP_READ | GPUBufferUsage.MAP_WRITE)) watched.claim(buffer);
    if (given.mappedAtCreation && beginWork(watched)) watched.c.countMapped(resource.size);
    if (watched.seesAll) watched.ledger.add(resource, given.label, resource.size);
  });
  hook<GPUBuffer, [number, number?, number?], Promise<undefined>>(
    GPUBuffer.prototype,
    'mapAsync',
    real =>
      function (...args) {
        const watched = ownerOf(this);
        if (!watched) return real.apply(this, args);
        const [mode, offset = 0, size = this.size - Number(offset)] = args;
        watched.cadence.mapping = this;
        if (mode === GPUMapMode.READ) watched.saw('sawReadback');
        else watched.c.countMapped(Number(size));
        return watched.awaits.follow('mapAsync', real.apply(this, args));
      }
  );
}

function hookTextures(hook: Hook): void {
  hookLife(hook, GPUTexture.prototype);
  hookCreate(hook, 'Texture', (watched, made: GPUTexture) => {
    const texture = textureOf(made);
    texture.watched = watched;
    if (watched.seesAll)
      watched.ledger.add(texture, texture.label, bytesOf(watched, texture.view()));
  });
  hook<GPUTexture, [GPUTextureViewDescriptor?], GPUTextureView>(
    GPUTexture.prototype,
    'createView',
    real =>
      function (...args) {
        const view = real.apply(this, args);
        const texture = textureOf(this);
        Tag.set(view, texture.view(args[0]));
        if (texture.watched) texture.watched.ledger.otherObjects++;
        return view;
      }
  );
  hook(
    GPUTextureView.prototype,
    'label',
    real =>
      function (label) {
        real.call(this, label);
        const view = Tag.get(this) as View | undefined;
        if (view) Tag.set(this, {...view, id: newId(), label: this.label});
      },
    'set'
  );
}

function hookCanvases(hook: Hook): void {
  const context = (globalThis as Partial<typeof globalThis>).GPUCanvasContext?.prototype;
  hook<GPUCanvasContext, [GPUCanvasConfiguration]>(
    context,
    'configure',
    real =>
      function (...args) {
        real.apply(this, args);
        const {device} = args[0];
        canvases.set(this, {device});
        const watched = ownerOf(device);
        if (watched) watched.cadence.draws = true;
      }
  );
  hook<GPUCanvasContext, [], GPUTexture>(
    context,
    'getCurrentTexture',
    real =>
      function () {
        const made = real.call(this);
        let canvas = canvases.get(this);
        if (!canvas) canvases.set(this, (canvas = {device: this.getConfiguration?.()?.device}));
        const watched = canvas.device && ownerOf(canvas.device);
        if (canvas.texture?.width !== made.width || canvas.texture.height !== made.height)
          canvas.texture = Object.assign(new Texture(made), {isSurface: true, watched});
        Tag.set(made, canvas.texture);
        if (watched) sawCanvasFrame(watched);
        return made;
      }
  );
}

export function hookObjects(hook: Hook): void {
  hookLayouts(hook);
  hookBuffers(hook);
  hookTextures(hook);
  hookCanvases(hook);
}
