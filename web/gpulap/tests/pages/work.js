// A small WebGPU program's parts. They know nothing of gpulap.

export async function requestDevice(descriptor) {
  return (await navigator.gpu.requestAdapter()).requestDevice(descriptor);
}

export const nextTick = () => new Promise(resolve => requestAnimationFrame(resolve));

export const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));

/** Keeps the page's thread busy. */
export function block(ms) {
  for (const until = performance.now() + ms; performance.now() < until;);
}

/** Returns a function that draws to a new canvas. */
export function makeCanvas(device) {
  const context = document.body.appendChild(document.createElement('canvas')).getContext('webgpu');
  context.configure({device, format: 'bgra8unorm'});
  return () => {
    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const colorAttachments = [{view, loadOp: 'clear', storeOp: 'store'}];
    encoder.beginRenderPass({label: 'draw', colorAttachments}).end();
    device.queue.submit([encoder.finish()]);
  };
}

/** Each dispatch stirs 64 words a workgroup, so that order and count show in the result. */
export function makeKernel(device, {label, entry = 'stir', rounds = 8} = {}) {
  const module = device.createShaderModule({
    code: `@group(0) @binding(0) var<storage, read_write> words: array<u32>;
      @compute @workgroup_size(64) fn ${entry}(@builtin(global_invocation_id) id: vec3u) {
        var word = words[id.x];
        for (var round = 0u; round < ${rounds}u; round++) { word = word * 1664525u + id.x + ${rounds}u; }
        words[id.x] = word;
      }`
  });
  const group = device.createBindGroupLayout({
    entries: [
      {
        binding: 0,
        visibility: GPUShaderStage.COMPUTE,
        buffer: {type: 'storage', hasDynamicOffset: true}
      }
    ]
  });
  const layout = device.createPipelineLayout({bindGroupLayouts: [group]});
  const pipeline = device.createComputePipeline({label, layout, compute: {module}});
  const words = device.createBuffer({
    size: 32768,
    usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC
  });
  const binding = device.createBindGroup({
    layout: group,
    entries: [{binding: 0, resource: {buffer: words, size: 16384}}]
  });

  function encode(encoder, descriptor, workgroups = 64) {
    const pass = encoder.beginComputePass(descriptor);
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, binding, [0]);
    pass.dispatchWorkgroups(workgroups);
    pass.end();
  }

  function run(descriptor, workgroups) {
    const encoder = device.createCommandEncoder();
    encode(encoder, descriptor, workgroups);
    device.queue.submit([encoder.finish()]);
  }

  async function checksum() {
    const copy = device.createBuffer({
      size: words.size,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST
    });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(words, 0, copy, 0, words.size);
    device.queue.submit([encoder.finish()]);
    await copy.mapAsync(GPUMapMode.READ);
    return hash(new Uint32Array(copy.getMappedRange()));
  }

  return {pipeline, binding, encode, run, checksum};
}

export const hash = numbers =>
  numbers.reduce((sum, number) => (Math.imul(sum, 31) + number) >>> 0, 0);

export function readPixels(canvas) {
  const {width, height} = canvas;
  const context = new OffscreenCanvas(width, height).getContext('2d');
  context.drawImage(canvas, 0, 0);
  const {data} = context.getImageData(0, 0, width, height);
  return {hash: hash(data), colors: new Set(new Uint32Array(data.buffer)).size};
}

/** Calls `frame` in each of so many ticks, and waits for one more. */
export async function animate(frames, frame) {
  for (let number = 0; number < frames; number++) {
    await nextTick();
    frame(number);
  }
  await nextTick();
}
