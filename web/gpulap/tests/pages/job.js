// A worker's compute job, with a readback after each of ten rounds.
import {makeKernel, requestDevice} from './work.js';

export async function runJob() {
  const device = await requestDevice();
  const kernel = makeKernel(device, {entry: 'crunch'});
  let checksum;
  for (let round = 0; round < 10; round++) {
    kernel.run();
    checksum = await kernel.checksum();
  }
  // Maps can finish in any order, but all before this.
  await device.queue.onSubmittedWorkDone();
  return checksum;
}
