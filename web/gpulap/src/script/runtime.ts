// Node.js or Deno.
import process from 'node:process';

interface Permissions {
  querySync(descriptor: {name: string; path?: string; variable?: string}): {state: string};
}

export const {Deno: deno} = globalThis as {
  Deno?: {version: {deno: string}; permissions: Permissions};
};

/** Stands for `navigator.userAgent`, which Node.js 20 lacks and later ones cut short. */
export const runtimeName = deno ? `Deno/${deno.version.deno}` : `Node.js/${process.versions.node}`;

/** It never prompts. */
export function isAllowed(permission: Parameters<Permissions['querySync']>[0]): boolean {
  return !deno || deno.permissions.querySync(permission).state === 'granted';
}

/** Stands for `requestAnimationFrame`. Ticks of gpulap's own would keep a script alive. */
export function askForNoTick(): void {}
