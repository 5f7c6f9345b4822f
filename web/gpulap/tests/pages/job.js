// A worker's compute job, with a readback after each of ten rounds.
import {makeKernel, requestDevice} from './work.js';

export async function runJob() {
  const kernel = makeKernel(await requestDevice(), {entry: 'crunch'});
  let checksum;
  for (let round = 0; round < 10; round++) {
    kernel.run();
    checksum = await kernel.checksum();
  }
  return checksum;
}
