// Hooks for shaders and pipelines.
import {describePipeline, keepPipeline, sources} from '../pipelines.js';
import type {Descriptor, GpuPipeline} from '../pipelines.js';
import {Activity, ObjectKind} from '../timing.js';
import {ownerOf} from '../watched.js';
import {sawError} from './errors.js';
import type {Hook} from './patch.js';
import {beginWork} from './ticks.js';

function hookBuild(hook: Hook, method: string): void {
  type Made = GpuPipeline | Promise<GpuPipeline>;
  hook<GPUDevice, [Descriptor], Made>(
    GPUDevice.prototype,
    method,
    real =>
      function (...args) {
        const watched = ownerOf(this);
        if (!watched || !args[0]) return real.apply(this, args);
        beginWork(watched);
        const began = watched.mark();
        const made = real.apply(this, args);
        const ended = watched.rest.now();
        const pipeline = describePipeline(watched, args[0]);
        const name = watched.read(watched.c.buildName(watched.name(method), pipeline.address));
        watched.c.countObjects(ObjectKind.pipeline, 1);
        // The time that gpulap took to read the shaders is no part of the call's.
        watched.endCpu(name, began, Activity.pipeline, ended);
        const keep = (built: GpuPipeline): GpuPipeline => (keepPipeline(built, pipeline), built);
        if (!('then' in made)) return keep(made);
        return watched.cadence.waitFor(made).then(keep, (error: unknown) => {
          watched.c.forgetPipeline(pipeline.address);
          sawError(watched, error);
          throw error;
        });
      }
  );
}

export function hookPipelines(hook: Hook): void {
  hook<GPUDevice, [GPUShaderModuleDescriptor], GPUShaderModule>(
    GPUDevice.prototype,
    'createShaderModule',
    real =>
      function (...args) {
        const watched = ownerOf(this);
        if (!watched) return real.apply(this, args);
        beginWork(watched);
        const began = watched.mark();
        const module = real.apply(this, args);
        sources.set(module, String(args[0].code));
        watched.c.countObjects(ObjectKind.shader, 1);
        watched.endCpu('createShaderModule', began, Activity.shader);
        return module;
      }
  );
  for (const kind of ['Compute', 'Render'])
    for (const ending of ['', 'Async']) hookBuild(hook, `create${kind}Pipeline${ending}`);
}
