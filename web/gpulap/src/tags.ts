// As a WeakMap, but cheaper for objects that come and go in each frame: the value is in a private
// field, which only this file can see.

export interface Tags<Value> {
  get(object: object): Value | undefined;
  set(object: object, value: Value | undefined): void;
}

/** A class that extends this adds its fields to the object that it is given. */
const Given = function (object: object): object {
  return object;
} as unknown as new (object: object) => object;

export function makeTags<Value>(): Tags<Value> {
  return class Tag extends Given {
    #value: Value | undefined;

    static get(object: object): Value | undefined {
      return #value in object ? object.#value : undefined;
    }

    static set(object: object, value: Value | undefined): void {
      (#value in object ? object : new Tag(object)).#value = value;
    }
  };
}
