// A page that animates is stamped from JavaScript, and C hears of a few frames at a time.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';
import {launchPrecise, loadedSizes, scopeNamed, serve, withPage} from './harness.js';

const [server, browser] = [await serve(), await launchPrecise()];
after(() => (server.close(), browser.close()));

/** Each tick has passes in nested encoders, in a group and after a copy. A few ticks have more. */
async function animateSteadily({options, rejectsIn, frames}) {
  const [{attach, withTimestamps}, work] = [
    await import('/gpulap/index.js'),
    await import('/work.js')
  ];
  const adapter = await navigator.gpu.requestAdapter();
  const device = await adapter.requestDevice(withTimestamps(adapter));
  const lap = await attach(device, options);
  const kernel = work.makeKernel(device);
  const querySet = device.createQuerySet({type: 'timestamp', count: 2});
  const timestampWrites = {querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1};
  const scratch = device.createBuffer({size: 4, usage: GPUBufferUsage.COPY_DST});
  const submitted = [];
  const submit = (encoder, ...names) => {
    device.queue.submit([encoder.finish()]);
    submitted.push(...names);
  };
  await work.animate(frames, frame => {
    const [outer, inner] = [device.createCommandEncoder(), device.createCommandEncoder()];
    const pass = outer.beginComputePass({label: 'outer'});
    inner.pushDebugGroup('group');
    inner.clearBuffer(scratch);
    kernel.encode(inner, {label: 'inner'}, 3);
    inner.popDebugGroup();
    if (frame === rejectsIn) inner.clearBuffer(scratch, 8);
    submit(inner, 'inner');
    work.block(2);
    pass.setPipeline(kernel.pipeline);
    pass.setBindGroup(0, kernel.binding, [0]);
    pass.dispatchWorkgroups(5);
    pass.end();
    const more = frame === 41 ? Array(70).fill('many') : frame === 44 ? ['own', 'many'] : [];
    for (const label of more)
      kernel.encode(outer, {label, ...(label === 'own' && {timestampWrites})}, 1);
    submit(outer, 'outer', ...more);
    if (frame === 47) kernel.encode(device.createCommandEncoder(), {label: 'given up'});
    lap.count('ticks');
  });
  const passes = JSON.parse(await (await lap.recording()).text())
    .filter(({cat, args}) => cat === 'compute' && args.ticks && !args.reason)
    .map(({name, args}) => [name, ...args.ticks.match(/\d+/g)]);
  return {submitted, passes, summary: await lap.summary()};
}

const run = (shape, allowed) =>
  withPage(
    browser,
    server.url(),
    page => page.evaluate(animateSteadily, {frames: 60, ...shape}),
    allowed
  );

const byStart = passes => passes.toSorted(([, a], [, b]) => Number(BigInt(a) - BigInt(b)));

test('each pass has its own stamps, amounts and CPU time', async () => {
  const {submitted, passes, summary} = await run({options: {every: 1}});
  assert.deepEqual([summary.frames.seen, summary.frames.timed], [60, 60]);
  assert.deepEqual(
    byStart(passes).map(([name]) => name),
    submitted
  );
  const ticks = byStart(passes).flatMap(([, ...pair]) => pair.map(BigInt));
  assert.ok(ticks.every((tick, at) => at === 0 || tick >= ticks[at - 1]));
  const [inner, outer] = ['inner', 'outer'].map(name => scopeNamed(summary, name));
  assert.deepEqual([inner.work.workgroups, outer.work.workgroups], [3, 5]);
  assert.equal(scopeNamed(summary, 'group').gpu.count, 60);
  assert.ok(outer.cpu.min_ns >= 1.8e6 && (inner.cpu?.min_ns ?? 0) < 1.8e6);
  assert.ok(scopeNamed(summary, 'animation callback').cpu.min_ns >= 1.8e6);
  assert.deepEqual(summary.counters.map(({name, total}) => [name, total]).sort(), [
    ['dispatches', submitted.length],
    ['ticks', 60]
  ]);
});

test('a window ends at its very frame', async () => {
  const {passes, summary} = await run({options: {skip: 3, frames: 33}, frames: 40});
  assert.deepEqual([summary.frames.timed, passes.length], [33, 66]);
});

test("a rejected submit gets no time, and no other pass's", async () => {
  const {passes, summary} = await run({options: {every: 1}, rejectsIn: 55}, /Invalid|ClearBuffer/);
  assert.equal(new Set(passes.map(([, begin]) => begin)).size, passes.length);
  assert.ok(scopeNamed(summary, 'inner').gpu.count <= 59);
  assert.ok(summary.frames.timed >= 55, `${summary.frames.timed}`);
});

test('steady frames call no WebAssembly from within WebGPU, and it takes no more memory', async () => {
  const {calls, bytes, timed} = await withPage(browser, server.url(), page =>
    page.evaluate(async () => {
      const {attach, withTimestamps} = await import('/gpulap/index.js');
      const [work, {spyOnWasm}] = [await import('/work.js'), await import('/churn.js')];
      const adapter = await navigator.gpu.requestAdapter();
      const device = await adapter.requestDevice(withTimestamps(adapter));
      const wasm = spyOnWasm();
      const lap = await attach(device, {every: 1});
      const kernel = work.makeKernel(device);
      const [calls, bytes] = [[], []];
      await work.animate(100, () => {
        const before = wasm.calls;
        kernel.run({label: 'step'}, 1);
        calls.push(wasm.calls - before);
        bytes.push(wasm.memory.buffer.byteLength);
      });
      return {calls, bytes, timed: (await lap.summary()).frames.timed};
    })
  );
  assert.equal(timed, 100);
  assert.ok(calls[0] > 0 && calls.slice(40).filter(Boolean).length <= 6, `${calls}`);
  assert.equal(bytes[40], bytes[99]);
});

test('a member of a descriptor that only this browser reads still reaches it', async () => {
  const read = await withPage(browser, server.url(), page =>
    page.evaluate(async () => {
      const {prototype} = globalThis.GPUCommandEncoder;
      const {beginComputePass} = prototype;
      const read = [];
      prototype.beginComputePass = function (descriptor) {
        read.push([descriptor.novel, Boolean(descriptor.timestampWrites)]);
        return beginComputePass.call(this, descriptor);
      };
      await import('/gpulap/auto.js');
      const work = await import('/work.js');
      const kernel = work.makeKernel(await work.requestDevice());
      for (const novel of [undefined, 1, 2]) kernel.run({novel});
      return read;
    })
  );
  assert.deepEqual(
    read,
    [undefined, 1, 2].map(novel => [novel, true])
  );
});

test('what a page loads in order to be timed is under 50 kB, gzipped', () => {
  const {first} = loadedSizes();
  assert.ok(first < 50_000, `${first}`);
});
