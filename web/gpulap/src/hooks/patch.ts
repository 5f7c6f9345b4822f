// Puts hooks on the browser's own functions, and takes them off again.

export type Undo = () => void;

/** The shape of any method of `Self`. */
export type Method<Self, Args extends unknown[] = unknown[], Result = unknown> = (
  this: Self,
  ...args: Args
) => Result;

/** Wraps a method or a getter; or else a setter, if asked to. */
export type Hook = <Self, Args extends unknown[] = unknown[], Result = unknown>(
  owner: Self | undefined,
  name: string | symbol,
  wrap: (real: Method<Self, Args, Result>) => Method<Self, Args, Result>,
  setter?: 'set'
) => void;

function describe(owner: unknown, name: PropertyKey): PropertyDescriptor | undefined {
  if (!owner) return undefined;
  return (
    Object.getOwnPropertyDescriptor(owner, name) ?? describe(Object.getPrototypeOf(owner), name)
  );
}

/** A set of hooks that is in place for as long as anyone has a use for it. */
export function hookSet(install: (hook: Hook, undos: Undo[]) => void): () => Undo {
  const undos: Undo[] = [];
  let users = 0;
  const hook: Hook = (owner, name, wrap, setter) => {
    const found = describe(owner, name);
    const part = setter ?? (found?.get ? 'get' : 'value');
    const real: unknown = found?.[part];
    if (!owner || typeof real !== 'function') return;
    const wasOwn = Object.hasOwn(owner, name);
    const wrapper = wrap(real as Parameters<typeof wrap>[0]);
    Object.defineProperties(wrapper, {name: {value: real.name}, length: {value: real.length}});
    Reflect.defineProperty(owner, name, {...found, [part]: wrapper});
    undos.push(() => {
      // Under a later tool's hook it has to stay, where it passes every call on.
      if (describe(owner, name)?.[part] !== wrapper) return;
      if (wasOwn) Reflect.defineProperty(owner, name, {[part]: real});
      else Reflect.deleteProperty(owner, name);
    });
  };
  return () => {
    if (users++ === 0) install(hook, undos);
    return () => {
      if (--users === 0) for (const undo of undos.splice(0).reverse()) undo();
    };
  };
}

/** An iterable may be read only once, so the browser and gpulap both get this list of it. */
export function listed(value: unknown): unknown {
  if (Array.isArray(value)) return value;
  const iterable = typeof value === 'object' && value && Symbol.iterator in value;
  return iterable ? [...(value as Iterable<unknown>)] : value;
}

/** Reads as the page's descriptor does, but for one member. The descriptor is never written to. */
export function withMember<Descriptor extends object>(
  descriptor: Descriptor | null | undefined,
  name: keyof Descriptor,
  value: unknown
): Descriptor {
  // A copy alone would miss what the descriptor inherits.
  const get = (copy: object, key: PropertyKey): unknown =>
    Reflect.get(Object.hasOwn(copy, key) ? copy : (descriptor ?? copy), key);
  return new Proxy<object>({...descriptor, [name]: value}, {get}) as Descriptor;
}
