// A compute loop for Deno, and for Node.js with its webgpu module.
// Usage: rounds.mjs ROUNDS [MODULE [TOGGLES]]
// Each round runs `light` once and `heavy` twice, reads the result back, and prints it.
import process from 'node:process';

const [rounds, module, toggles] = process.argv.slice(2);
let gpu = globalThis.navigator?.gpu;
if (module) {
  const {create, globals} = await import(module);
  Object.assign(globalThis, globals);
  gpu = create(toggles ? [`enable-dawn-features=${toggles}`] : []);
}
const device = await (await gpu.requestAdapter()).requestDevice();

const size = 4 * 4096;
const values = device.createBuffer({size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC});
const result = device.createBuffer({size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST});

function kernel(name, steps, dispatches) {
  const code = `
    @group(0) @binding(0) var<storage, read_write> values: array<u32>;
    @compute @workgroup_size(64) fn ${name}(@builtin(global_invocation_id) id: vec3u) {
      var value = values[id.x] + id.x;
      for (var step = 0u; step < ${steps}u; step++) {
        value = (value ^ (value >> 15u)) * 1664525u + 1013904223u;
      }
      values[id.x] = value;
    }`;
  const pipeline = device.createComputePipeline({
    label: name,
    layout: 'auto',
    compute: {module: device.createShaderModule({label: name, code})}
  });
  const group = device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: [{binding: 0, resource: {buffer: values}}]
  });
  return (encoder) => {
    const pass = encoder.beginComputePass({label: name});
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    for (let count = 0; count < dispatches; count++) pass.dispatchWorkgroups(64);
    pass.end();
  };
}

const kernels = [kernel('light', 100, 1), kernel('heavy', 2000, 2)];
for (let round = 0; round < Number(rounds); round++) {
  const encoder = device.createCommandEncoder();
  encoder.pushDebugGroup('round');
  for (const encode of kernels) encode(encoder);
  encoder.popDebugGroup();
  encoder.copyBufferToBuffer(values, 0, result, 0, size);
  device.queue.submit([encoder.finish()]);
  await result.mapAsync(GPUMapMode.READ);
  console.log(`round ${round}: ${new Uint32Array(result.getMappedRange()).reduce((a, b) => a ^ b)}`);
  result.unmap();
}
device.destroy();
// Node.js runs for as long as anything holds the module's object.
if (module) process.exit(gpu ? 0 : 1);
