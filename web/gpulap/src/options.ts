/** Each is optional. They are those of `gpulap record`. */
export interface Options {
  /** `spans` by default, or `fence` on a device without timestamps. */
  detail?: 'dispatches' | 'spans' | 'laps' | 'frame' | 'fence';
  /** What ends a frame. By default, an animation-frame tick if the page animates. */
  frameOn?: 'tick' | 'wait' | 'readback' | 'submit' | 'call';
  /** Times one frame, picked at random, in each run of this many. 1 also rules out reference frames. */
  every?: number;
  /** A share of the time that the page is busy, such as 0.01, that timing is estimated to stay within. */
  overhead?: number;
  /** Starts after this many frames. */
  skip?: number;
  /** Stops timing after this many. */
  frames?: number;
  /** If false, the results hold a hash of each shader, and not its source. */
  source?: boolean;
}

/** Throws for what would not reach C as it was meant. C checks the rest. */
export function checkOptions(options: Options): void {
  for (const [name, value] of Object.entries(options) as [string, unknown][]) {
    const fault = /^(every|skip|frames)$/.test(name)
      ? value !== Number(value) >>> 0 && 'must be a whole number, 0 or more'
      : name === 'overhead'
        ? typeof value !== 'number' && 'must be a number: 0.01 is one percent'
        : name === 'source'
          ? typeof value !== 'boolean' && 'must be true or false'
          : !/^(detail|frameOn)$/.test(name) && 'is not an option';
    if (fault && value !== undefined) throw new TypeError(`gpulap: ${name} ${fault}`);
  }
}
