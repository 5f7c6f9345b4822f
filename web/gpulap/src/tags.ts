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

/** For objects that are mostly used one at a time: the latest needs no look-up. */
export class Latest<Value> {
  #key: object | undefined;
  #value: Value | undefined;
  readonly #earlier = new WeakMap<object, Value>();
  #earlierCount = 0;

  get(key: object): Value | undefined {
    if (key === this.#key) return this.#value;
    return this.#earlierCount > 0 ? this.#earlier.get(key) : undefined;
  }

  add(key: object, value: Value): void {
    if (this.#key) {
      this.#earlier.set(this.#key, this.#value as Value);
      this.#earlierCount++;
    }
    this.#key = key;
    this.#value = value;
  }

  delete(key: object): void {
    if (key === this.#key) this.#key = this.#value = undefined;
    else if (this.#earlierCount > 0 && this.#earlier.delete(key)) this.#earlierCount--;
  }
}
