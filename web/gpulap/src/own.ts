// Tells gpulap's own WebGPU calls from the page's.

/** Set during gpulap's own calls, which the hooks let by. */
export const own = {calling: false};

export function asOwn<Result>(call: () => Result): Result {
  const before = own.calling;
  own.calling = true;
  try {
    return call();
  } finally {
    own.calling = before;
  }
}
