// Waits for what ends a run. Each rejects once its signal is aborted.
import {setTimeout as sleep} from 'node:timers/promises';
import type {Recording} from './recording.js';

const LOOK_MS = 25;
/** Several batches long. */
const QUIET_MS = 1000;
/** After so long with nothing more, a target is taken to have done all that it will. */
export const STILL_MS = 5000;

export async function until(test: () => boolean, signal: AbortSignal): Promise<void> {
  while (!test()) await sleep(LOOK_MS, undefined, {signal});
}

/** From now, which a timer could not count beyond 24 days. */
export function passing(ms: number): () => boolean {
  const began = performance.now();
  return () => performance.now() - began >= ms;
}

export const isStill = (recording: Recording): boolean => recording.quietMs >= STILL_MS;

export const hasFinished = (recording: Recording): boolean =>
  (recording.hasFrames || recording.hasPieces) && isStill(recording);

export async function afterFirstFrame(
  recording: Recording,
  ms: number,
  signal: AbortSignal
): Promise<void> {
  await until(() => recording.hasFrames || hasFinished(recording), signal);
  await until(passing(ms), signal);
}

/** Ends the time, and waits to learn whether the target had finished or is being cut short. */
export function callTime(recording: Recording, signal: AbortSignal): Promise<void> {
  recording.timeIsUp();
  const ms = Math.min(QUIET_MS + 2 * recording.longestGapMs, STILL_MS);
  const hasWaited = passing(ms);
  const isQuiet = (): boolean => hasWaited() && recording.quietMs >= ms;
  // It waits even with no device, since news of one may not have come yet.
  return until(() => recording.isOver || recording.isCut || isQuiet(), signal);
}
