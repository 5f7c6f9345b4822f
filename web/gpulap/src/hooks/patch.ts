// Puts hooks on the browser's own functions, and takes them off again.

export type Undo = () => void;

/** The shape of any method of `Self`. */
export type Method<Self, Args extends unknown[] = unknown[], Result = unknown> = (
  this: Self,
  ...args: Args
) => Result;

export type Hook = <Self, Args extends unknown[] = unknown[], Result = unknown>(
  owner: Self | undefined,
  name: string,
  wrap: (real: Method<Self, Args, Result>) => Method<Self, Args, Result>
) => void;

/** A set of hooks that is in place for as long as anyone has a use for it. */
export function hookSet(install: (hook: Hook, undos: Undo[]) => void): () => Undo {
  const undos: Undo[] = [];
  let users = 0;
  const hook: Hook = (owner, name, wrap) => {
    const methods = owner as Record<string, unknown> | undefined;
    const real = methods?.[name];
    if (!methods || typeof real !== 'function') return;
    const wasOwn = Object.hasOwn(methods, name);
    const wrapper = (methods[name] = wrap(real as Parameters<typeof wrap>[0]));
    undos.push(() => {
      // Under a later tool's hook it has to stay, where it passes every call on.
      if (methods[name] !== wrapper) return;
      if (wasOwn) methods[name] = real;
      else Reflect.deleteProperty(methods, name);
    });
  };
  return () => {
    if (users++ === 0) install(hook, undos);
    return () => {
      if (--users === 0) for (const undo of undos.splice(0).reverse()) undo();
    };
  };
}

/** Reads as the page's descriptor does, but for one member. The descriptor is never written to. */
export function withMember<Descriptor extends object>(
  descriptor: Descriptor | null | undefined,
  name: keyof Descriptor,
  value: unknown
): Descriptor {
  if (!descriptor || Object.getPrototypeOf(descriptor) === Object.prototype)
    return {...descriptor, [name]: value} as Descriptor;
  // A copy would miss what it inherits.
  const get = (_: object, key: PropertyKey): unknown =>
    key === name ? value : descriptor[key as keyof Descriptor];
  return new Proxy(Object.create(null) as object, {get}) as Descriptor;
}
