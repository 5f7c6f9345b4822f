// A WebGPU device. On Node, the arguments are the module that has Dawn, and its toggles.
import process from 'node:process';

let gpu = globalThis.navigator?.gpu;
if (!gpu) {
  const [path, toggles] = process.argv.slice(2);
  const dawn = await import(path);
  Object.assign(globalThis, dawn.globals);
  gpu = globalThis.kept = dawn.create(toggles ? [`enable-dawn-features=${toggles}`] : []);
}
const adapter = await gpu.requestAdapter();
export const device = await adapter.requestDevice({requiredFeatures: ['timestamp-query']});
