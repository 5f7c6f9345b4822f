// A program whose labels, or whose shaders, are new in each frame; and a look at gpulap's memory.
import {makeKernel, requestDevice, sleep} from './work.js';

/** Counts the calls into the next WebAssembly module to be started, and gives its memory. */
export function spyOnWasm() {
  const spy = {calls: 0};
  const {instantiate} = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    WebAssembly.instantiate = instantiate;
    const {memory, ...functions} = (await instantiate(...args)).exports;
    for (const [name, real] of Object.entries(functions))
      if (typeof real === 'function') functions[name] = (...args) => (spy.calls++, real(...args));
    spy.memory = memory;
    return {exports: {...functions, memory}};
  };
  return spy;
}

/** A word that no rule can take for a counter. */
const wordFor = number =>
  (Math.imul(number + 1, 2654435761) >>> 0)
    .toString(26)
    .replace(/\d/g, digit => 'qrstuvwxyz'[digit]);

/** Gives a function that runs so many more frames, and then gives the module's bytes. */
export async function prepare(what) {
  const wasm = spyOnWasm();
  const {prototype} = globalThis.GPUDevice;
  const {createComputePipeline} = prototype;
  // A driver would take many minutes over so many pipelines, so it builds only the first.
  let first;
  prototype.createComputePipeline = function (descriptor) {
    return (first ??= createComputePipeline.call(this, descriptor));
  };
  const session = (await import('/gpulap/index.js')).watch({frameOn: 'submit'});
  const device = await requestDevice();
  const kernel = makeKernel(device);
  let frame = 0;
  return async frames => {
    for (const end = frame + frames; frame < end; frame++) {
      const label = what === 'labels' ? wordFor(frame) : 'step';
      device.createBuffer({label, size: 4, usage: GPUBufferUsage.STORAGE}).destroy();
      if (what === 'shaders') {
        const code = `@compute @workgroup_size(1) fn ${wordFor(frame)}_kernel() {}`;
        const compute = {module: device.createShaderModule({code})};
        device.createComputePipeline({layout: 'auto', compute});
      }
      kernel.run({label}, 1);
      if (frame % 200 === 199) await session.flush().then(() => sleep(0));
    }
    return wasm.memory.buffer.byteLength;
  };
}
