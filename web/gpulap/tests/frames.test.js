// Where an animated page's frames end, and which of them are hitches.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';
import {launchPrecise, nativeReport, runWithDevice, scopeNamed, serve} from './harness.js';

const [server, browser] = [await serve(), await launchPrecise()];
after(() => (server.close(), browser.close()));

const inPage = (...args) => runWithDevice(browser, server, ...args);

/** Each frame submits, awaits, and submits again. */
async function awaitInFrames(kit, {loop, canvas, spinner, drawsFirst, options}) {
  const {animate, attach, device, makeCanvas, makeKernel, nextTick, sleep} = kit;
  const lap = await attach(device, options);
  const kernel = makeKernel(device);
  const steps = [
    () => kernel.run({label: 'simulate'}, 1),
    canvas ? makeCanvas(device) : () => kernel.run({label: 'draw'}, 1)
  ];
  if (drawsFirst) steps.reverse();
  if (spinner) animate(Infinity, () => {});
  const frame = async () => (steps[0](), await sleep(50), steps[1]());
  const wrappedTick = async () => void (await nextTick());
  for (let count = 0; count < 20; count++) {
    if (loop) await wrappedTick().then(frame);
    else await new Promise(done => requestAnimationFrame(async () => done(await frame())));
  }
  await nextTick();
  await lap.detach();
  return lap.summary();
}

for (const shape of [
  {canvas: true},
  {canvas: true, options: {every: 4}},
  {canvas: true, loop: true, spinner: true},
  {canvas: true, drawsFirst: true},
  {spinner: true},
  {spinner: true, options: {every: 4}}
])
  test(`a frame that awaits in its middle is one frame: ${JSON.stringify(shape)}`, async () => {
    const summary = await inPage(awaitInFrames, shape);
    const timed = 20 / (shape.options?.every ?? 1);
    const calls = ['simulate', 'draw'].map(name => scopeNamed(summary, name).gpu.count);
    assert.deepEqual(
      [summary.frames.rule, summary.frames.seen, summary.frames.timed, ...calls],
      ['tick', 20, timed, timed, timed]
    );
    assert.ok(summary.frames.cpu.p50_ns >= 49e6);
  });

test('ticks that only compute are frames too, and those that only copy are none', async () => {
  for (const every of [1, 4]) {
    const {frames} = await inPage(async (kit, every) => {
      const {animate, attach, device, makeCanvas, makeKernel} = kit;
      const lap = await attach(device, {every});
      const [kernel, draw] = [makeKernel(device), makeCanvas(device)];
      const buffer = device.createBuffer({size: 4, usage: GPUBufferUsage.COPY_DST});
      const compute = () => kernel.run({}, 1);
      const copy = () => {
        const encoder = device.createCommandEncoder();
        encoder.clearBuffer(buffer);
        device.queue.submit([encoder.finish()]);
      };
      const steps = [draw, copy, compute, compute, copy, draw, compute];
      await animate(8 * steps.length, tick => steps[tick % steps.length]());
      return lap.summary();
    }, every);
    assert.deepEqual([frames.seen, frames.timed], [40, 40 / every]);
  }
});

/** Two rests, the longer past gpulap's own ticks, and then a stall of each kind. */
async function restAndStall(kit, {way, options}) {
  const {animate, attach, block, device, makeCanvas, makeKernel, nextTick, sleep} = kit;
  // The device seems slow once.
  const {onSubmittedWorkDone} = globalThis.GPUQueue.prototype;
  let delayMs = 0;
  globalThis.GPUQueue.prototype.onSubmittedWorkDone = function () {
    return Promise.all([onSubmittedWorkDone.call(this), sleep(delayMs)]);
  };
  const lap = await attach(device, options);
  const kernel = makeKernel(device);
  const draw = way === 'no canvas' ? () => kernel.run({}, 1) : makeCanvas(device);
  if (way === 'always ticking') animate(Infinity, () => {});
  for (let frame = 0; frame < 30; frame++) {
    if (frame === 5 || frame === 25) await sleep(900);
    if (frame === 10) {
      if (way === 'cancelling') cancelAnimationFrame(requestAnimationFrame(() => {}));
      await sleep(400);
    }
    if (frame === 20) {
      delayMs = 400;
      await device.queue.onSubmittedWorkDone();
      delayMs = 0;
    }
    await nextTick();
    if (way === 'from events') await sleep(0);
    if (frame === 25) (device.createCommandEncoder(), block(400));
    draw();
    if (frame === 15) await sleep(0).then(() => block(400));
  }
  await nextTick();
  await lap.detach();
  return {summary: await lap.summary(), recording: await (await lap.recording()).text()};
}

for (const shape of [
  {way: 'cancelling'},
  {way: 'always ticking', options: {every: 4}},
  {way: 'from events'},
  {way: 'no canvas'}
])
  test(`a rest is no hitch, and a stall is one: ${JSON.stringify(shape)}`, async () => {
    const {summary, recording} = await inPage(restAndStall, shape);
    assert.deepEqual(summary, JSON.parse(nativeReport(recording, '--json')));
    const frames = JSON.parse(recording)
      .filter(({name}) => name === 'frame')
      .map(({args}) => args);
    // A loaded machine adds stalls of its own, so lengths are not checked.
    const near = (numbers, frame) => numbers.some(number => Math.abs(number - frame) <= 1);
    const rested = frames.filter(({rest_ns: ns}) => ns > 200e6).map(({frame}) => frame);
    const hitches = summary.hitches.map(({frame}) => frame);
    const seen = JSON.stringify([
      rested,
      summary.hitches.map(hitch => [hitch.frame, hitch.interval_ns])
    ]);
    assert.ok(
      [5, 10, 25].every(frame => near(rested, frame)),
      seen
    );
    assert.ok(
      [15, 20, 25].every(frame => near(hitches, frame)),
      seen
    );
    for (const {frame, interval_ns: ns} of summary.hitches)
      assert.equal(ns, frames[frame].cpu_ns - (frames[frame].rest_ns ?? 0));
  });

test('a long run has reference frames and exact calls, and none if every is 1', async () => {
  for (const options of [{}, {every: 1}]) {
    const summary = await inPage(async ({attach, device}, options) => {
      const lap = await attach(device, options);
      for (let frame = 0; frame < 160; frame++) {
        // Empty passes are the shortest, so their stamps weigh the most.
        const encoder = device.createCommandEncoder();
        for (let count = 0; count < 12; count++) encoder.beginComputePass({label: 'light'}).end();
        device.queue.submit([encoder.finish()]);
        await lap.done();
      }
      return lap.summary();
    }, options);
    const {calls, references = 0} = scopeNamed(summary, 'light');
    const count = summary.frames.reference?.count ?? 0;
    assert.deepEqual(
      [summary.frames.seen, calls, references > 0, count > 0],
      [160, 1920, !options.every, !options.every]
    );
  }
});
