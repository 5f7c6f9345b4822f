// Hooks for the objects that passes get their names from, and for buffers.
import {makeTags} from '../tags.js';
import {Activity} from '../timing.js';
import {ownerOf, type Watched} from '../watched.js';
import {sawError} from './errors.js';
import type {Hook} from './patch.js';
import {beginWork, sawCanvasFrame} from './ticks.js';

type Pipeline = GPUComputePipeline | GPURenderPipeline;
type PipelineDescriptor = Partial<GPUComputePipelineDescriptor & GPURenderPipelineDescriptor>;
type Attachment = GPUTexture | GPUTextureView | null | undefined;

const textures = makeTags<GPUTexture>();
const surfaces = makeTags<true>();
const canvases = new WeakMap<GPUCanvasContext, GPUDevice>();
const sources = new WeakMap<GPUShaderModule, string>();
const names = new WeakMap<Pipeline, {watched: Watched; address: number}>();
const forgotten = new FinalizationRegistry<{watched: Watched; address: number}>(
  ({watched, address}) => watched.c.forgetPipeline(address)
);

function namePipeline(
  watched: Watched,
  {label, compute, fragment, vertex}: PipelineDescriptor
): number {
  const {module, entryPoint} = compute ?? fragment ?? vertex ?? {};
  const code = module && !entryPoint && (compute ?? fragment) ? sources.get(module) : undefined;
  const name = (codeAddress: number): number =>
    watched.c.namePipeline(
      watched.name(label),
      watched.name(entryPoint),
      watched.name(module?.label),
      codeAddress,
      Boolean(compute)
    );
  return code ? watched.lend(code, name) : name(0);
}

function keepName(watched: Watched, pipeline: Pipeline, address: number): void {
  const name = {watched, address};
  names.set(pipeline, name);
  forgotten.register(pipeline, name);
}

/** Its name in C. One that was made before the device was watched has only its label to go by. */
export function nameOf(watched: Watched, pipeline: Pipeline): number {
  const known = names.get(pipeline);
  if (known?.watched === watched) return known.address;
  const address = namePipeline(watched, {label: pipeline.label});
  keepName(watched, pipeline, address);
  return address;
}

export function clueAttachment(
  watched: Watched,
  clues: number,
  target: Attachment,
  depthStencil = false
): void {
  if (!target) return;
  const texture = target instanceof GPUTexture ? target : textures.get(target);
  watched.c.clueAttachment(
    clues,
    depthStencil,
    watched.name(target.label),
    watched.name(texture?.label),
    Boolean(texture && surfaces.get(texture)),
    /^(depth|stencil)/.test(texture?.format ?? ''),
    texture?.width ?? 0,
    texture?.height ?? 0
  );
}

function hookPipelines(hook: Hook, method: string): void {
  type Made = Pipeline | Promise<Pipeline>;
  hook<GPUDevice, [PipelineDescriptor], Made>(
    GPUDevice.prototype,
    method,
    real =>
      function (...args) {
        const watched = ownerOf(this);
        if (!watched || !args[0]) return real.apply(this, args);
        beginWork(watched);
        const began = watched.c.elapsed();
        const made = real.apply(this, args);
        const address = namePipeline(watched, args[0]);
        const name = watched.read(watched.c.buildName(watched.name(method), address));
        watched.endCpu(name, began, Activity.pipeline);
        const keep = (pipeline: Pipeline): Pipeline => (
          keepName(watched, pipeline, address),
          pipeline
        );
        if (!('then' in made)) return keep(made);
        return watched.cadence.waitFor(made).then(keep, (error: unknown) => {
          watched.c.forgetPipeline(address);
          sawError(watched, error);
          throw error;
        });
      }
  );
}

function hookBuffers(hook: Hook): void {
  hook<GPUDevice, unknown[], GPUBuffer>(
    GPUDevice.prototype,
    'createBuffer',
    real =>
      function (...args) {
        const buffer = real.apply(this, args);
        const watched = ownerOf(this);
        if (buffer.usage & (GPUBufferUsage.MAP_READ | GPUBufferUsage.MAP_WRITE))
          watched?.claim(buffer);
        if (buffer.mapState === 'mapped' && watched && beginWork(watched))
          watched.c.countMapped(buffer.size);
        return buffer;
      }
  );
  hook<GPUBuffer, [number, number?, number?], Promise<undefined>>(
    GPUBuffer.prototype,
    'mapAsync',
    real =>
      function (...args) {
        const watched = ownerOf(this);
        const [mode, offset = 0, size = this.size - Number(offset)] = args;
        if (watched) watched.cadence.mapping = this;
        if (mode === GPUMapMode.READ) watched?.saw('sawReadback');
        else watched?.c.countMapped(Number(size));
        const mapped = real.apply(this, args);
        return watched?.awaits.follow('mapAsync', mapped) ?? mapped;
      }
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
        canvases.set(this, device);
        const watched = ownerOf(device);
        if (watched) watched.cadence.draws = true;
      }
  );
  hook<GPUCanvasContext, [], GPUTexture>(
    context,
    'getCurrentTexture',
    real =>
      function () {
        const texture = real.call(this);
        surfaces.set(texture, true);
        const device = canvases.get(this) ?? this.getConfiguration?.()?.device;
        const watched = device && ownerOf(device);
        if (watched) sawCanvasFrame(watched);
        return texture;
      }
  );
}

export function hookResources(hook: Hook): void {
  hook<GPUTexture, unknown[], GPUTextureView>(
    GPUTexture.prototype,
    'createView',
    real =>
      function (...args) {
        const view = real.apply(this, args);
        if (this.usage & GPUTextureUsage.RENDER_ATTACHMENT) textures.set(view, this);
        return view;
      }
  );
  hook<GPUDevice, [GPUShaderModuleDescriptor], GPUShaderModule>(
    GPUDevice.prototype,
    'createShaderModule',
    real =>
      function (...args) {
        const watched = ownerOf(this);
        if (!watched) return real.apply(this, args);
        beginWork(watched);
        const began = watched.c.elapsed();
        const module = real.apply(this, args);
        sources.set(module, String(args[0].code));
        watched.endCpu('createShaderModule', began, Activity.shader);
        return module;
      }
  );
  for (const kind of ['Compute', 'Render'])
    for (const ending of ['', 'Async']) hookPipelines(hook, `create${kind}Pipeline${ending}`);
  hookBuffers(hook);
  hookCanvases(hook);
}
