// Programs whose amounts of work and memory are easy to work out. They know nothing of gpulap.
import {animate, sleep} from './work.js';

export const CODE = `
  override WIDTH = 4u;
  @group(0) @binding(0) var<storage, read_write> words: array<u32>;
  @group(0) @binding(1) var<storage> given: array<u32>;
  @group(0) @binding(2) var picture: texture_2d<f32>;
  fn stir() { words[0] = given[0] + textureNumLevels(picture); }
  @compute @workgroup_size(WIDTH, 2) fn wide() { stir(); }
  @compute @workgroup_size(7) fn narrow() { stir(); }`;

const {STORAGE, INDIRECT, UNIFORM, VERTEX, INDEX} = GPUBufferUsage;

async function repeat(device, endFrame, encode) {
  for (let frame = 0; frame < 3; frame++) {
    const encoder = device.createCommandEncoder();
    encode(encoder);
    device.queue.submit([encoder.finish()]);
    endFrame();
    await device.queue.onSubmittedWorkDone();
  }
}

export async function compute(device, endFrame) {
  const module = device.createShaderModule({code: CODE});
  const buffer = size => device.createBuffer({size, usage: STORAGE | INDIRECT});
  const picture = device.createTexture({
    size: [16, 16],
    mipLevelCount: 3,
    format: 'rgba8unorm',
    usage: GPUTextureUsage.TEXTURE_BINDING
  });
  const resources = [
    {buffer: buffer(4096)},
    {buffer: buffer(1024), offset: 512},
    picture.createView({baseMipLevel: 1})
  ];
  const kernel = async stage => {
    const compute = {module, ...stage};
    const pipeline = await device.createComputePipelineAsync({layout: 'auto', compute});
    const group = device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: resources.map((resource, binding) => ({binding, resource}))
    });
    return pass => (pass.setPipeline(pipeline), pass.setBindGroup(0, group), pass);
  };
  const wide = await kernel({entryPoint: 'wide', constants: {WIDTH: 16}});
  const narrow = await kernel({entryPoint: 'narrow'});
  const grid = buffer(12);
  await repeat(device, endFrame, encoder => {
    let pass = wide(encoder.beginComputePass({label: 'sized'}));
    pass.dispatchWorkgroups(2, 3, 4);
    pass.dispatchWorkgroups(5);
    pass.end();
    pass = encoder.beginComputePass({label: 'two kernels'});
    for (const use of [wide, narrow]) use(pass).dispatchWorkgroups(1);
    pass.end();
    pass = narrow(encoder.beginComputePass({label: 'indirect'}));
    pass.dispatchWorkgroups(1);
    pass.dispatchWorkgroupsIndirect(grid, 0);
    pass.end();
  });
}

function makeDrawing(device) {
  const [format, depthFormat] = ['rgba8unorm', 'depth16unorm'];
  const module = device.createShaderModule({
    code: `@group(0) @binding(0) var<uniform> at: vec4f;
      @vertex fn place() -> @builtin(position) vec4f { return at; }
      @fragment fn paint() -> @location(0) vec4f { return vec4f(1); }`
  });
  const layout = device.createBindGroupLayout({
    entries: [{binding: 0, visibility: GPUShaderStage.VERTEX, buffer: {hasDynamicOffset: true}}]
  });
  const buffer = size => device.createBuffer({size, usage: UNIFORM | VERTEX | INDEX | INDIRECT});
  const group = device.createBindGroup({
    layout,
    entries: [{binding: 0, resource: {buffer: buffer(1024), size: 64}}]
  });
  const usage = GPUTextureUsage.RENDER_ATTACHMENT;
  const target = (format, sampleCount) =>
    device.createTexture({size: [32, 16], format, sampleCount, usage}).createView();
  const [view, resolveTarget, depth] = [target(format, 4), target(format), target(depthFormat, 4)];
  const pipeline = primitive => {
    const made = device.createRenderPipeline({
      layout: device.createPipelineLayout({bindGroupLayouts: [layout]}),
      vertex: {module},
      fragment: {module, targets: [{format}]},
      depthStencil: {format: depthFormat, depthWriteEnabled: false},
      multisample: {count: 4},
      label: primitive?.topology,
      primitive
    });
    return (pass, offset = 0) => (
      pass.setPipeline(made),
      pass.setBindGroup(0, group, [offset]),
      pass
    );
  };
  return {
    buffer,
    pipeline,
    beginBundle: () =>
      device.createRenderBundleEncoder({
        colorFormats: [format],
        depthStencilFormat: depthFormat,
        depthReadOnly: true,
        sampleCount: 4
      }),
    begin: (encoder, label) =>
      encoder.beginRenderPass({
        label,
        colorAttachments: [{view, resolveTarget, loadOp: 'clear', storeOp: 'store'}],
        depthStencilAttachment: {view: depth, depthReadOnly: true}
      })
  };
}

export async function render(device, endFrame) {
  const {buffer, pipeline, begin, beginBundle} = makeDrawing(device);
  const list = pipeline();
  const strip = pipeline({topology: 'triangle-strip', stripIndexFormat: 'uint16'});
  const lines = pipeline({topology: 'line-list'});
  const [vertices, indices, counts] = [buffer(256), buffer(12), buffer(16)];
  const bundler = list(beginBundle());
  bundler.draw(9, 2);
  const bundle = bundler.finish();
  const mips = device.createTexture({
    size: [20, 7],
    mipLevelCount: 2,
    format: 'r8unorm',
    usage: GPUTextureUsage.RENDER_ATTACHMENT
  });
  await repeat(device, endFrame, encoder => {
    let pass = list(begin(encoder, 'scene'));
    pass.setVertexBuffer(0, vertices, 32, 96);
    pass.draw(7, 2);
    pass.setVertexBuffer(0, vertices, 32, 96);
    pass.setIndexBuffer(indices, 'uint16');
    pass.drawIndexed(6);
    strip(pass, 256).draw(5, 3);
    lines(pass).draw(4);
    pass.end();
    pass = begin(encoder, 'bundled');
    pass.executeBundles([bundle, bundle]);
    pass.executeBundles([bundle]);
    pass.end();
    pass = list(begin(encoder, 'indirect'));
    pass.draw(3);
    pass.drawIndirect(counts, 0);
    pass.end();
    pass = strip(begin(encoder, 'restarts'));
    pass.setIndexBuffer(indices, 'uint16');
    pass.drawIndexed(6);
    pass.end();
    const view = mips.createView({baseMipLevel: 1});
    const colorAttachments = [{view, loadOp: 'clear', storeOp: 'store'}];
    encoder.beginRenderPass({label: 'second mip', colorAttachments}).end();
  });
}

/** Six passes in six encoders, which take turns. */
export async function interleave(device, endFrame) {
  const {buffer, pipeline, begin} = makeDrawing(device);
  const [list, vertices] = [pipeline(), buffer(256)];
  const encoders = Array.from('abcdef', () => device.createCommandEncoder());
  const passes = encoders.map((encoder, at) => begin(encoder, `pass ${'abcdef'[at]}`));
  for (const turns of [passes, passes.toReversed()])
    for (const pass of turns) {
      const number = passes.indexOf(pass) + 1;
      list(pass).setVertexBuffer(0, vertices, 0, 16 * number);
      pass.draw(3 * number);
    }
  for (const at of [2, 0, 5, 1, 4, 3]) passes[at].end();
  device.queue.submit(encoders.map(encoder => encoder.finish()));
  endFrame();
}

/** Returns all that it keeps. The test gives it `collectGarbage`. */
export async function allocate(device) {
  const buffer = (label, size) => device.createBuffer({label, size, usage: UNIFORM});
  const layout = device.createBindGroupLayout({
    entries: [{binding: 0, visibility: GPUShaderStage.COMPUTE, buffer: {}}]
  });
  const bind = buffer =>
    device.createBindGroup({layout, entries: [{binding: 0, resource: {buffer}}]});
  const makeSome = () => [
    device.createTexture({
      label: 'atlas',
      size: [64, 64, 3],
      mipLevelCount: 2,
      format: 'rgba8unorm',
      usage: GPUTextureUsage.TEXTURE_BINDING
    }),
    Object.assign(buffer('', 256), {label: 'named later'}),
    bind(buffer('only bound', 2048)),
    void buffer('forgotten', 1000)
  ];
  const kept = makeSome();
  for (let round = 0; round < 2; round++) await globalThis.collectGarbage().then(() => sleep(50));
  let scratch;
  await animate(60, frame => {
    kept.push(buffer('leak', 2 ** 20));
    scratch?.destroy();
    scratch = buffer('scratch', 4096);
    if (frame === 59) [scratch, scratch].forEach(twice => twice.destroy());
    const encoder = device.createCommandEncoder();
    encoder.beginComputePass({label: 'step'}).end();
    device.queue.submit([encoder.finish()]);
  });
  return kept;
}

/** Finds out how large a buffer can be by asking for too much. */
export async function overreach(device, endFrame) {
  device.pushErrorScope('validation');
  device.createBuffer({size: 2 ** 36, usage: STORAGE});
  const refusal = device.popErrorScope();
  await repeat(device, endFrame, encoder => encoder.beginComputePass().end());
  await refusal;
}
