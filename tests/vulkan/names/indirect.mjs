// Indirect work and timestamps, for which WebGPU runs shaders of its own.
import {device} from '../device.mjs';
import process from 'node:process';

// It has the buffers and the workgroup of Dawn's own validation of a dispatch.
const kernel = (label, entry, amount) => {
  const code = `
    struct Settings {a: u32, b: u32, c: u32, d: u32, e: u32, f: u32}
    @group(0) @binding(0) var<uniform> settings: Settings;
    @group(0) @binding(1) var<storage, read_write> given: array<u32>;
    @group(0) @binding(2) var<storage, read_write> made: array<u32>;
    @compute @workgroup_size(1) fn ${entry}() { made[0] += given[settings.f] + ${amount}; }`;
  const module = device.createShaderModule({label, code});
  return device.createComputePipeline({layout: 'auto', compute: {module}});
};
const kernels = [kernel('blur', 'main', 1), kernel('', 'main', 2), kernel('', 'gather', 3)];

const module = device.createShaderModule({
  code: `
    @vertex fn vs(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f {
      return vec4f(f32(at & 1), f32(at >> 1), 0, 1);
    }
    @fragment fn fs() -> @location(0) vec4f { return vec4f(1); }`
});
const format = 'rgba8unorm';
const material = device.createRenderPipeline({
  layout: 'auto',
  vertex: {module},
  fragment: {module, targets: [{format}]}
});
const usage = GPUTextureUsage.RENDER_ATTACHMENT;
const view = device.createTexture({label: 'canvas', size: [8, 8], format, usage}).createView();

const {COPY_DST, INDEX, INDIRECT, QUERY_RESOLVE, STORAGE, UNIFORM} = GPUBufferUsage;
const buffer = usage => device.createBuffer({size: 256, usage});
const entries = [UNIFORM, STORAGE, STORAGE].map((usage, binding) => ({
  binding,
  resource: {buffer: buffer(usage)}
}));
const amounts = buffer(INDIRECT | COPY_DST);
device.queue.writeBuffer(amounts, 0, new Uint32Array([1, 1, 1, 0, 3, 1]));
const querySet = device.createQuerySet({type: 'timestamp', count: 1});

const encoder = device.createCommandEncoder();
const compute = encoder.beginComputePass({timestampWrites: {querySet, endOfPassWriteIndex: 0}});
for (const pipeline of kernels) {
  compute.setPipeline(pipeline);
  compute.setBindGroup(0, device.createBindGroup({layout: pipeline.getBindGroupLayout(0), entries}));
  compute.dispatchWorkgroupsIndirect(amounts, 0);
}
compute.end();
const render = encoder.beginRenderPass({
  colorAttachments: [{view, loadOp: 'clear', storeOp: 'store'}]
});
render.setPipeline(material);
render.setIndexBuffer(buffer(INDEX), 'uint32');
render.drawIndexedIndirect(amounts, 16);
render.end();
encoder.resolveQuerySet(querySet, 0, 1, buffer(QUERY_RESOLVE), 0);
device.queue.submit([encoder.finish()]);
await device.queue.onSubmittedWorkDone();
device.destroy();
process.exit(0);
