// A device with two kernels, for Node.js and Deno. It leaves the globals alone.
const [MAP_READ, COPY_SRC, COPY_DST, STORAGE] = [1, 4, 8, 128];
const size = 4 * 4096;

/** Dawn must not be collected while its device is in use. */
let gpu;

exports.open = async function open() {
  gpu ??= globalThis.Deno ? globalThis.navigator.gpu : (await import('webgpu')).create([]);
  const device = await (await gpu.requestAdapter()).requestDevice();
  const values = device.createBuffer({size, usage: STORAGE | COPY_SRC});
  const result = device.createBuffer({size, usage: MAP_READ | COPY_DST});
  const kernels = Object.entries({light: 10, heavy: 400}).map(([label, steps]) => {
    const code = `
      @group(0) @binding(0) var<storage, read_write> values: array<u32>;
      @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        var value = values[id.x] + id.x;
        for (var step = 0u; step < ${steps}u; step++) {
          value = (value ^ (value >> 15u)) * 1664525u + 1013904223u;
        }
        values[id.x] = value;
      }`;
    const compute = {module: device.createShaderModule({code})};
    const pipeline = device.createComputePipeline({layout: 'auto', compute});
    const entries = [{binding: 0, resource: {buffer: values}}];
    const group = device.createBindGroup({layout: pipeline.getBindGroupLayout(0), entries});
    return {label, pipeline, group};
  });

  function submit(copies = false, workgroups = 64) {
    const encoder = device.createCommandEncoder();
    for (const {label, pipeline, group} of kernels) {
      const pass = encoder.beginComputePass({label});
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(workgroups);
      pass.end();
    }
    if (copies) encoder.copyBufferToBuffer(values, 0, result, 0, size);
    device.queue.submit([encoder.finish()]);
  }

  return {
    device,
    submit,
    async wait(rounds, workgroups) {
      for (let round = 0; round < rounds; round++) {
        submit(false, workgroups);
        await device.queue.onSubmittedWorkDone();
      }
    },
    /** Gives a digest of what was computed. */
    async read(rounds) {
      let digest;
      for (let round = 0; round < rounds; round++) {
        submit(true);
        await result.mapAsync(MAP_READ);
        digest = new Uint32Array(result.getMappedRange()).reduce((a, b) => a ^ b);
        result.unmap();
      }
      return digest;
    }
  };
};
