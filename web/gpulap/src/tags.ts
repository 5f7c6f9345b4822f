// Two stand-ins for a WeakMap, which is too slow for objects that come and go in each frame.

/** A class that extends this adds its fields to the object that it is given. */
const Given = function (object: object): object {
  return object;
} as unknown as new (object: object) => object;

/** The value is in a private field, which only this file can see. Each object has room for one. */
export class Tag extends Given {
  #value: unknown;

  static get(object: object): unknown {
    return #value in object ? object.#value : undefined;
  }

  static set<Value>(object: object, value: Value): Value {
    return ((#value in object ? object : new Tag(object)).#value = value);
  }
}

/** Engines nest a few passes or encoders. Where there are more, some were most likely given up. */
const MOST_NESTED = 8;

interface Link<Value> {
  readonly key: object;
  readonly value: Value;
  readonly depth: number;
  readonly outer: Link<Value> | undefined;
}

/** For objects of which the latest is the one in use, and the first to be done with. */
export class Latest<Value> {
  #top: Link<Value> | undefined;
  /** Those that did not keep to that. */
  #others: WeakMap<object, Value> | undefined;

  get(key: object): Value | undefined {
    for (let link = this.#top; link; link = link.outer) if (link.key === key) return link.value;
    return this.#others?.get(key);
  }

  add(key: object, value: Value): void {
    if (this.#top?.depth === MOST_NESTED) this.#unstack();
    this.#top = {key, value, depth: this.#top ? this.#top.depth + 1 : 1, outer: this.#top};
  }

  /** Removes it, and gives its value. */
  take(key: object): Value | undefined {
    const top = this.#top;
    if (top?.key === key) {
      this.#top = top.outer;
      return top.value;
    }
    const value = this.get(key);
    if (value) this.#unstack().delete(key);
    return value;
  }

  #unstack(): WeakMap<object, Value> {
    const others = (this.#others ??= new WeakMap());
    for (; this.#top; this.#top = this.#top.outer) others.set(this.#top.key, this.#top.value);
    return others;
  }
}
