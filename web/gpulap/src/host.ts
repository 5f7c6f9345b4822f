// What differs between a page and a script. For Node.js and Deno, the build puts script/host.ts in
// this file's place, so that a page loads none of that.
import type {Hook} from './hooks/patch.js';

/** Where WebGPU's classes are. */
export type Classes = Partial<typeof globalThis> & {GPUSupportedFeatures?: {prototype: object}};

export const IN_BROWSER: boolean = true;

/** Whether stamps may be in the GPU's own ticks, where the standard has nanoseconds. */
export const RAW_TICKS: boolean = false;

/** Calls `use` when WebGPU is there, which may be later. False if it never will be. */
export function whenWebGpu(_hook: Hook, use: (classes: Classes) => void): boolean {
  const classes: Classes = globalThis;
  if (classes.navigator?.gpu) use(classes);
  return Boolean(classes.navigator?.gpu);
}

export function isDevice(object: unknown): boolean {
  return typeof GPUDevice !== 'undefined' && object instanceof GPUDevice;
}

export function isSoftware(info: Partial<GPUAdapterInfo>): boolean {
  return Boolean(info.isFallbackAdapter) || info.architecture === 'swiftshader';
}

/** The page's address, without its query, which may hold a secret. */
export function programName(): string {
  return (globalThis as Classes).location?.href.replace(/[?#].*/s, '') ?? '';
}

export async function saveFile(name: string, content: Blob): Promise<void> {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
