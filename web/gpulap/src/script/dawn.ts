// Node.js gets WebGPU from an addon that has Dawn in it, such as the webgpu package's. It is known
// by what it exports, wherever it lies and whatever loads it.
import Module from 'node:module';
import process from 'node:process';
import type {Hook} from '../hooks/patch.js';
import type {Classes} from '../host.js';

interface Addon {
  globals: Classes;
}

interface Loaded {
  exports?: unknown;
}

const DISABLE = 'disable-dawn-features=';
/** Dawn otherwise rounds stamps to 65,536 ns, which guards a browser's users and no script's. */
const ROUNDING = 'timestamp_quantization';

function addonOf({exports}: Loaded): Addon | undefined {
  return (exports as Partial<Addon> | undefined)?.globals?.GPUDevice && (exports as Addon);
}

/** Dawn reads only the last flag of a name. */
function withoutRounding(flags: unknown[]): unknown[] {
  const disabled = flags.map(String).filter(flag => flag.startsWith(DISABLE));
  return [...flags, disabled.length > 0 ? `${disabled.at(-1)},${ROUNDING}` : DISABLE + ROUNDING];
}

/** Those of an addon that is loaded already. */
export function loadedClasses(): Classes | undefined {
  const {_cache: loaded = {}} = Module as {_cache?: Record<string, Loaded>};
  for (const [file, module] of Object.entries(loaded)) {
    const addon = file.endsWith('.node') && addonOf(module);
    if (addon) return addon.globals;
  }
  return undefined;
}

/** Calls `use` for each such addon, before the code that loads it gets it. */
export function hookAddons(hook: Hook, use: (classes: Classes) => void): void {
  hook<NodeJS.Process, [Loaded]>(
    process,
    'dlopen',
    real =>
      function (...args) {
        const result = real.apply(this, args);
        const addon = addonOf(args[0]);
        if (!addon) return result;
        use(addon.globals);
        hook(
          addon,
          'create',
          create =>
            function (flags, ...more) {
              return create.call(this, Array.isArray(flags) ? withoutRounding(flags) : flags, ...more);
            }
        );
        return result;
      }
  );
}
