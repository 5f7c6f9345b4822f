// Draws one triangle in each tick, for ever.
const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const format = 'rgba8unorm';
const module = device.createShaderModule({
  code: `
    @vertex fn place(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f {
      return vec4f(f32(at & 1u), f32(at >> 1u), 0, 1);
    }
    @fragment fn paint() -> @location(0) vec4f { return vec4f(1); }`
});
const pipeline = device.createRenderPipeline({
  layout: 'auto',
  vertex: {module},
  fragment: {module, targets: [{format}]}
});
const usage = GPUTextureUsage.RENDER_ATTACHMENT;
const view = device.createTexture({label: 'picture', size: [32, 32], format, usage}).createView();

requestAnimationFrame(function draw() {
  const encoder = device.createCommandEncoder();
  const colorAttachments = [{view, loadOp: 'clear', storeOp: 'store'}];
  const pass = encoder.beginRenderPass({label: 'scene', colorAttachments});
  pass.setPipeline(pipeline);
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);
  requestAnimationFrame(draw);
});
