// What ../host.ts is to a page, for Node.js and Deno.
import {writeFile} from 'node:fs/promises';
import path from 'node:path';
import process from 'node:process';
import type * as page from '../host.js';
import {hookAddons, loadedClasses} from './dawn.js';
import {hookWaits} from './last-results.js';
import {deno} from './runtime.js';
import {adoptClasses} from './webgpu.js';

export const IN_BROWSER: typeof page.IN_BROWSER = false;

/** Deno passes on wgpu's, which are 10 ns or more on AMD's and Intel's GPUs. */
export const RAW_TICKS: typeof page.RAW_TICKS = Boolean(deno);

function presentClasses(): page.Classes | undefined {
  return loadedClasses() ?? ('GPUDevice' in globalThis ? globalThis : undefined);
}

export const whenWebGpu: typeof page.whenWebGpu = (hook, use) => {
  const adopt = (classes: page.Classes): void => {
    if (!adoptClasses(classes))
      return console.warn('gpulap: a second copy of WebGPU was loaded, and is not timed.');
    hookWaits(hook, classes);
    use(classes);
  };
  const present = presentClasses();
  if (present) adopt(present);
  hookAddons(hook, adopt);
  return true;
};

export const isDevice: typeof page.isDevice = object => {
  const present = presentClasses();
  return Boolean(present && adoptClasses(present)) && object instanceof GPUDevice;
};

/** Deno calls no adapter a fallback, so the drivers that run on the CPU are known by name. */
export const isSoftware: typeof page.isSoftware = info =>
  Boolean(info.isFallbackAdapter) ||
  /llvmpipe|softpipe|swiftshader|Microsoft Basic Render/i.test(
    `${info.architecture} ${info.description}`
  );

export const programName: typeof page.programName = () => path.basename(process.argv[1] ?? '');

export const saveFile: typeof page.saveFile = async (name, content) =>
  writeFile(name, new Uint8Array(await content.arrayBuffer()));
