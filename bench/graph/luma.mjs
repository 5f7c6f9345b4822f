// Times luma.gl's command graph as speed.c times gpulap's, and prints the same JSON.
// Usage: node luma.mjs PACKAGES_FOLDER NODES
import {createRequire} from 'node:module';
import path from 'node:path';

const [folder, nodes] = process.argv.slice(2);
const count = Number(nodes);
const load = createRequire(path.resolve(folder, 'package.json'));
const {GPUCommandGraph, GPUCommandGraphInspector} = load('@luma.gl/gpgpu/gpu-core');
const {Buffer: GPUBuffer} = load('@luma.gl/core');

const SAMPLES = 120;
// Small graphs need many runs before the JIT has done its work.
const COMPILES = Math.max(5, Math.ceil(20000 / count));

let dispatches = 0;
const nothing = () => {};
const pass = {
  props: {},
  pushDebugGroup: nothing,
  popDebugGroup: nothing,
  end: nothing,
  dispatch: () => dispatches++
};
const device = {
  type: 'webgpu',
  info: {},
  features: new Set(),
  wgslLanguageFeatures: new Set(),
  limits: {maxBufferSize: 2 ** 28, maxStorageBufferBindingSize: 2 ** 27},
  createBuffer: props => ({...props, destroy: nothing})
};
const encoder = {device, beginComputePass: () => pass, getTimeProfilingQuerySet: () => null};

function declareBaseline() {
  const graph = new GPUCommandGraph(device, {id: 'graph'});
  const executable = {encode: ({computePass}) => computePass.dispatch(1, 1, 1)};
  let source;
  for (let index = 0; index < count; index++) {
    const id = `n${index}`;
    const byteLength = 1024 * (1 + (index % 7));
    const buffer = graph.createTransientBuffer({id, byteLength, usage: GPUBuffer.STORAGE});
    const resources = [{buffer, usage: 'storage-write'}];
    if (source) resources.push({buffer: source, usage: 'storage-read'});
    graph.addComputePass({id, resources, compile: () => executable});
    if (index % 4 === 0) source = buffer;
  }
  return graph;
}

function medianTime(runs, work, prepare = nothing) {
  const times = Array.from({length: runs}, () => {
    const input = prepare();
    const began = performance.now();
    work(input);
    return performance.now() - began;
  });
  return times.sort((a, b) => a - b)[(runs - 1) >> 1];
}

let compiled;
const declare = medianTime(COMPILES, declareBaseline);
const compile = medianTime(COMPILES, graph => (compiled = graph.compile()), declareBaseline);

// Filling the inspector also warms up the encoding.
const inspector = new GPUCommandGraphInspector({maxSamples: SAMPLES});
const observer = inspector.observeGraph(compiled);
for (let sample = 0; sample < SAMPLES; sample++) observer.encode(encoder, {});
if (dispatches !== SAMPLES * count) throw new Error(`there were ${dispatches} dispatches`);
const observed = medianTime(31, () => observer.encode(encoder, {}));
const snapshot = medianTime(9, () => inspector.getSnapshot());
inspector.clear();
const encode = medianTime(31, () => compiled.encode(encoder, {}));

const bytes = compiled.stats.physicalTransientBytes;
console.log(JSON.stringify({declare, compile, encode, observed, snapshot, bytes}));
