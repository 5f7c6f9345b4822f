// A luma.gl program that computes and draws. It knows nothing of gpulap.
import {Buffer, luma} from '@luma.gl/core';
import {Computation, Model} from '@luma.gl/engine';
import {webgpuAdapter} from '@luma.gl/webgpu';
import {animate, hash} from './work.js';

const GROW = `@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3<u32>) {
  words[id.x] = words[id.x] * 3u + id.x;
}`;

const TRIANGLE = `@vertex fn vertexMain(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
  return vec4<f32>(f32(index) - 1.0, f32(index % 2u) * 2.0 - 1.0, 0.0, 1.0);
}
@fragment fn fragmentMain(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
  return vec4<f32>(at.xy / 64.0, 0.5, 1.0);
}`;

export async function run(frames) {
  const canvas = Object.assign(document.createElement('canvas'), {width: 64, height: 64});
  document.body.append(canvas);
  const device = await luma.createDevice({
    type: 'webgpu',
    adapters: [webgpuAdapter],
    createCanvasContext: {canvas, autoResize: false}
  });
  const words = device.createBuffer({
    byteLength: 1024,
    usage: Buffer.STORAGE | Buffer.COPY_SRC | Buffer.COPY_DST
  });
  const shaderLayout = {bindings: [{name: 'words', type: 'storage', group: 0, location: 0}]};
  const grow = new Computation(device, {id: 'grow', source: GROW, shaderLayout, bindings: {words}});
  const triangle = new Model(device, {id: 'triangle', source: TRIANGLE, vertexCount: 3});
  const context = new OffscreenCanvas(64, 64).getContext('2d');
  await animate(frames, frame => {
    const computing = device.beginComputePass({id: 'grow'});
    grow.dispatch(computing, 4);
    computing.end();
    const drawing = device.beginRenderPass({
      id: 'triangle',
      clearColor: [0, 0, 0, 1],
      clearDepth: 1
    });
    triangle.draw(drawing);
    drawing.end();
    device.submit();
    if (frame === frames - 1) context.drawImage(canvas, 0, 0);
  });
  const {data} = context.getImageData(0, 0, 64, 64);
  return {
    words: hash(await words.readAsync()),
    pixels: hash(data),
    colors: new Set(new Uint32Array(data.buffer)).size
  };
}
