// Hooks that only look on, for a checking run.
import {listed, type Hook} from '../hooks/patch.js';
import {own} from '../own.js';

/**
 * Shows `see` each of the program's own calls that did not throw. It must read a descriptor at once,
 * since engines reuse them.
 */
export function after<Self, Args extends unknown[], Result = object>(
  hook: Hook,
  prototype: Self | undefined,
  method: string,
  see: (self: Self, result: Result, ...args: Args) => void
): void {
  hook<Self, Args, Result>(
    prototype,
    method,
    real =>
      function (...args) {
        const result = real.apply(this, args);
        if (!own.calling) see(this, result, ...args);
        return result;
      }
  );
}

/** The hooks that are in place then get a list as the first argument, which they can read again. */
export function listFirstArgument(hook: Hook, prototype: object, method: string): void {
  hook(
    prototype,
    method,
    real =>
      function (first, ...rest) {
        return real.call(this, listed(first), ...rest);
      }
  );
}
