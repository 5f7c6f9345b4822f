// Five frames whose work is known.
import {device} from '../device.mjs';
import process from 'node:process';

const {COPY_DST, INDEX, INDIRECT, STORAGE, UNIFORM, VERTEX} = GPUBufferUsage;
const {RENDER_ATTACHMENT, TEXTURE_BINDING} = GPUTextureUsage;
const buffer = (label, size, usage) => device.createBuffer({label, size, usage: usage | COPY_DST});
const view = (label, format, usage, more) =>
  device.createTexture({label, format, usage, size: [32, 16], ...more}).createView();

const module = device.createShaderModule({
  code: `
    @group(0) @binding(0) var<storage, read_write> values: array<u32>;
    @group(0) @binding(1) var<uniform> step: vec4u;
    @compute @workgroup_size(8, 4) fn spread() { values[0] += step.x; }
    @compute @workgroup_size(2) fn chosen() { values[1] += step.y; }

    @group(0) @binding(2) var picture: texture_2d<f32>;
    @vertex fn place(@location(0) at: vec4f) -> @builtin(position) vec4f { return at; }
    @fragment fn fill() -> @location(0) vec4f { return vec4f(1); }
    @fragment fn paint() -> @location(0) vec4f { return textureLoad(picture, vec2u(), 0); }`
});
const groupOf = (pipeline, entries) =>
  device.createBindGroup({layout: pipeline.getBindGroupLayout(0), entries});

const values = buffer('values', 4096, STORAGE);
const step = buffer('step', 32, UNIFORM);
const kernels = ['spread', 'chosen'].map(entryPoint =>
  device.createComputePipeline({layout: 'auto', compute: {module, entryPoint}})
);
const ranges = [
  {binding: 0, resource: {buffer: values, offset: 1024}},
  {binding: 1, resource: {buffer: step, size: 16}}
];
const amounts = buffer('amounts', 64, INDIRECT);
device.queue.writeBuffer(amounts, 0, new Uint32Array([1, 1, 1]));

const format = 'rgba8unorm';
const vertex = {
  module,
  buffers: [{arrayStride: 16, attributes: [{format: 'float32x4', offset: 0, shaderLocation: 0}]}]
};
const fragment = entryPoint => ({module, entryPoint, targets: [{format}]});
const plain = device.createRenderPipeline({layout: 'auto', vertex, fragment: fragment('fill')});
const material = device.createRenderPipeline({
  layout: 'auto',
  vertex,
  fragment: fragment('paint'),
  depthStencil: {format: 'depth32float', depthCompare: 'less', depthWriteEnabled: true},
  multisample: {count: 4}
});
const picture = view('picture', format, TEXTURE_BINDING, {mipLevelCount: 2});
const pictures = groupOf(material, [{binding: 2, resource: picture}]);
const vertices = buffer('vertices', 1024, VERTEX);
const indices = buffer('indices', 128, INDEX);
const small = view('small', format, RENDER_ATTACHMENT, {size: [4, 4]});
const cleared = {loadOp: 'clear', storeOp: 'store'};
const targets = {
  colorAttachments: [
    {
      view: view('samples', format, RENDER_ATTACHMENT, {sampleCount: 4}),
      resolveTarget: view('canvas', format, RENDER_ATTACHMENT),
      ...cleared
    }
  ],
  depthStencilAttachment: {
    view: view('depth', 'depth32float', RENDER_ATTACHMENT, {sampleCount: 4}),
    depthClearValue: 1,
    depthLoadOp: 'clear',
    depthStoreOp: 'store'
  }
};

for (let frame = 0; frame < 5; frame++) {
  device.queue.writeBuffer(step, 0, new Uint32Array([frame, 1]));
  const groups = kernels.map(kernel => groupOf(kernel, ranges));
  const encoder = device.createCommandEncoder();
  const compute = encoder.beginComputePass();
  compute.setPipeline(kernels[0]);
  compute.setBindGroup(0, groups[0]);
  compute.dispatchWorkgroups(3, 2);
  compute.setPipeline(kernels[1]);
  compute.setBindGroup(0, groups[1]);
  compute.dispatchWorkgroupsIndirect(amounts, 0);
  compute.end();
  const render = encoder.beginRenderPass(targets);
  render.setPipeline(material);
  render.setBindGroup(0, pictures);
  render.setVertexBuffer(0, vertices);
  render.setIndexBuffer(indices, 'uint16');
  render.draw(6, 2);
  render.drawIndexed(9);
  render.end();
  // WebGPU validates this with a dispatch of its own.
  const indirect = encoder.beginRenderPass({colorAttachments: [{view: small, ...cleared}]});
  indirect.setPipeline(plain);
  indirect.setVertexBuffer(0, vertices);
  indirect.drawIndirect(amounts, 16);
  indirect.end();
  device.queue.submit([encoder.finish()]);
  await device.queue.onSubmittedWorkDone();
}
device.destroy();
process.exit(0);
