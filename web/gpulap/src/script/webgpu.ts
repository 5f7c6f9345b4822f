// WebGPU's classes and constants. Node.js's webgpu package makes none of them global, and Deno lacks
// some, so build-script.js sends each mention of one in the script's bundle to this object.
import type {Classes} from '../host.js';

/** Deno has such errors, and no global for their class. */
const GPUPipelineError = {
  [Symbol.hasInstance]: (error?: Error | null) => error?.name === 'GPUPipelineError'
};

export const webgpuClasses = {GPUPipelineError} as unknown as Classes;

/** Whether these are the classes that gpulap uses. The first to come stay. */
export function adoptClasses(classes: Classes): boolean {
  if (!webgpuClasses.GPUDevice)
    for (const name of Object.getOwnPropertyNames(classes))
      if (name.startsWith('GPU') && Reflect.get(classes, name))
        Reflect.set(webgpuClasses, name, Reflect.get(classes, name));
  return webgpuClasses.GPUDevice === classes.GPUDevice;
}
