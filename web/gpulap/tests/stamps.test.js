// Passes that have timestampWrites of the page's own.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';
import {launchPrecise, runWithDevice, scopeNamed, serve} from './harness.js';

const [server, browser] = [await serve(), await launchPrecise()];
after(() => (server.close(), browser.close()));

/** Gives what the page read for each of its passes, and the recording's events. */
async function timeItself({attach, device, makeKernel}, {options, oneEnd}) {
  const lap = await attach(device, options);
  const kernel = makeKernel(device, {rounds: 200});
  const querySet = device.createQuerySet({type: 'timestamp', count: 8});
  const make = usage => device.createBuffer({size: 768, usage});
  const resolved = make(GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC);
  const readable = make(GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
  const read = [];
  for (let frame = 0; frame < 6; frame++) {
    const encoder = device.createCommandEncoder();
    const timestampWrites = {querySet};
    const stamped = (label, begin, end) => {
      Object.assign(timestampWrites, {beginningOfPassWriteIndex: begin, endOfPassWriteIndex: end});
      return {label, timestampWrites};
    };
    encoder.beginComputePass(stamped('marker', 7)).end();
    // The slots that gpulap gives each pass change from frame to frame.
    if (frame % 2) kernel.encode(encoder, {label: 'plain'});
    kernel.encode(encoder, stamped('first', 0, 1));
    encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
    kernel.encode(encoder, stamped('same queries', 0, 1), 8);
    encoder.resolveQuerySet(querySet, 0, 2, resolved, 256);
    kernel.encode(encoder, {label: 'plain'});
    const pass = encoder.beginComputePass(stamped('reversed', 3, 2));
    pass.setPipeline(kernel.pipeline);
    pass.setBindGroup(0, kernel.binding, [0]);
    for (const workgroups of [1, 64]) pass.dispatchWorkgroups(workgroups);
    pass.end();
    encoder.resolveQuerySet(querySet, 2, 2, resolved, 512);
    if (oneEnd) kernel.encode(encoder, stamped('one end', undefined, 5));
    encoder.copyBufferToBuffer(resolved, 0, readable, 0, 768);
    device.queue.submit([encoder.finish()]);
    await readable.mapAsync(GPUMapMode.READ);
    const ticks = new BigUint64Array(readable.getMappedRange());
    read.push(
      ...[
        [0, 1],
        [32, 33],
        [65, 64]
      ].map(pair => pair.map(at => String(ticks[at])))
    );
    readable.unmap();
  }
  return {
    read,
    summary: await lap.summary(),
    events: JSON.parse(await (await lap.recording()).text())
  };
}

for (const detail of ['spans', 'laps', 'dispatches'])
  test(`gpulap reads the very stamps that the page does, at the ${detail} detail`, async () => {
    const {read, summary, events} = await runWithDevice(browser, server, timeItself, {
      options: {detail}
    });
    const ticks = events
      .filter(({name, cat}) => cat === 'compute' && /^(first|same queries|reversed)$/.test(name))
      .map(({args}) => args.ticks.match(/\d+/g));
    // A lap begins where the pass before it ended.
    const compared = pairs => (detail === 'laps' ? pairs.map(([, end]) => end) : pairs);
    assert.deepEqual(compared(ticks), compared(read));
    assert.ok(read.every(([begin, end]) => 0n < BigInt(begin) && BigInt(begin) < BigInt(end)));
    assert.deepEqual(
      [summary.frames.seen, summary.frames.reason, scopeNamed(summary, 'marker').reason],
      [6, null, 'no-work']
    );
    if (detail !== 'dispatches')
      assert.deepEqual([summary.frames.timed, scopeNamed(summary, 'plain').gpu.count], [6, 9]);
  });

test('work that the page stamps at only one end leaves its frame without a time', async () => {
  const {summary} = await runWithDevice(browser, server, timeItself, {oneEnd: true});
  assert.deepEqual(
    [
      summary.frames.timed,
      scopeNamed(summary, 'one end').reason,
      scopeNamed(summary, 'first').gpu.count
    ],
    [0, 'own-stamps', 6]
  );
});
