// The explicit API.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';
import {finding, launchPrecise, runWithDevice, scopeNamed, serve} from './harness.js';

const [server, browser] = [await serve(), await launchPrecise()];
after(() => (server.close(), browser.close()));

const inPage = (...args) => runWithDevice(browser, server, ...args);

test('groups, CPU scopes, counters and frames of its own', async () => {
  const summary = await inPage(async ({attach, device, makeKernel}) => {
    const early = makeKernel(device, {label: 'made <early> "日本"\n'});
    const lap = await attach(device);
    for (let frame = 0; frame < 6; frame++) {
      const encoder = device.createCommandEncoder();
      lap.cpu('encode', () => lap.group(encoder, 'physics', () => early.encode(encoder)));
      device.queue.submit([encoder.finish()]);
      lap.count('particles', 500);
      lap.count('particles', 1);
      lap.endFrame();
      await lap.done();
    }
    return lap.summary();
  });
  assert.deepEqual(
    [summary.frames.rule, summary.frames.seen, summary.frames.timed],
    ['call', 6, 6]
  );
  const [group, pass] = summary.scopes;
  assert.deepEqual(
    [group.name, group.gpu.count, pass.name, pass.parent],
    ['physics', 6, 'made <early> "日本"\n', 0]
  );
  assert.equal(scopeNamed(summary, 'encode').calls, 6);
  assert.equal(summary.counters.find(({name}) => name === 'particles').p50, 501);
});

test('done() and the test for an empty queue', async () => {
  const seen = await inPage(async ({attach, device, makeKernel}) => {
    const lap = await attach(device);
    const kernel = makeKernel(device, {rounds: 2000});
    kernel.run();
    const seen = [lap.isQueueEmpty(), await lap.done(), lap.isQueueEmpty()];
    device.queue.writeBuffer(
      device.createBuffer({size: 4, usage: GPUBufferUsage.COPY_DST}),
      0,
      new Uint32Array(1)
    );
    seen.push(lap.isQueueEmpty());
    while (!lap.isQueueEmpty()) await new Promise(resolve => setTimeout(resolve, 1));
    kernel.run();
    const pending = lap.done();
    device.destroy();
    return [...seen, await pending, await lap.done()];
  });
  assert.deepEqual(seen, [false, 'done', true, false, 'lost', 'lost']);
});

test('detach restores every function and the features, and work in hand still runs', async () => {
  const {hooked, left, features, checksums, timed} = await inPage(
    async ({watch, requestDevice, makeKernel}) => {
      const owners = Object.getOwnPropertyNames(globalThis)
        .filter(name => /^GPU|Canvas/.test(name) && globalThis[name].prototype)
        .map(name => globalThis[name].prototype);
      const snapshot = () =>
        [globalThis, ...owners].flatMap(owner =>
          Object.values(Object.getOwnPropertyDescriptors(owner)).map(({value}) => value)
        );
      const before = snapshot();
      const changes = () =>
        snapshot().filter((value, index) => !Object.is(value, before[index])).length;

      const plain = makeKernel(await requestDevice());
      for (let count = 0; count < 5; count++) plain.run();
      const session = watch({detail: 'dispatches'});
      const device = await requestDevice();
      const kernel = makeKernel(device);
      kernel.run();
      const [finished, open] = [device.createCommandEncoder(), device.createCommandEncoder()];
      kernel.encode(finished);
      const commands = finished.finish();
      const pass = open.beginComputePass();
      pass.setPipeline(kernel.pipeline);
      pass.setBindGroup(0, kernel.binding, [0]);
      pass.dispatchWorkgroups(64);
      pass.dispatchWorkgroups(64);
      const hooked = changes();
      const detached = session.detach();
      const left = changes();
      await detached;
      pass.dispatchWorkgroups(64);
      pass.end();
      device.queue.submit([commands, open.finish()]);
      const checksums = [await kernel.checksum(), await plain.checksum()];
      return {
        hooked,
        left,
        features: Reflect.ownKeys(device),
        checksums,
        timed: (await session.summary()).frames.timed
      };
    }
  );
  assert.ok(hooked > 30);
  assert.deepEqual([left, features, checksums[0], timed], [0, [], checksums[1], 1]);
});

test('sampling, laps and a window', async () => {
  const run = options =>
    inPage(async ({attach, device, makeKernel}, options) => {
      const lap = await attach(device, options);
      const kernel = makeKernel(device);
      for (let frame = 0; frame < 40; frame++) {
        const encoder = device.createCommandEncoder();
        for (const label of ['first', 'second']) kernel.encode(encoder, {label});
        device.queue.submit([encoder.finish()]);
        await lap.done();
      }
      return lap.summary();
    }, options);
  const sampled = await run({every: 4, detail: 'laps'});
  const second = scopeNamed(sampled, 'second');
  assert.deepEqual(
    [sampled.frames.seen, sampled.frames.timed, second.source, second.gpu.count],
    [40, 10, 'lap', 10]
  );
  assert.equal((await run({skip: 5, frames: 7})).frames.seen, 7);
  assert.ok(finding(await run({overhead: 0.01}), 'overhead'));
});

test('sampled ticks hold all their passes, from encoders that were made a tick before', async () => {
  const summary = await inPage(async ({animate, attach, device, makeKernel}) => {
    const lap = await attach(device, {every: 4});
    const kernel = makeKernel(device);
    let encoder = device.createCommandEncoder();
    await animate(40, () => {
      kernel.encode(encoder, {label: 'early'}, 1);
      device.queue.submit([encoder.finish()]);
      kernel.run({label: 'late'}, 1);
      encoder = device.createCommandEncoder();
    });
    return lap.summary();
  });
  const counts = ['early', 'late'].map(name => scopeNamed(summary, name).gpu.count);
  assert.deepEqual([summary.frames.seen, summary.frames.timed, ...counts], [40, 10, 10, 10]);
});

test('an encoder from a much earlier tick never leaves a timed frame short of its pass', async () => {
  const summary = await inPage(async ({animate, attach, device, makeKernel}) => {
    const lap = await attach(device, {every: 8});
    const kernel = makeKernel(device);
    const encoders = [1, 2, 3].map(() => device.createCommandEncoder());
    await animate(80, () => {
      encoders.push(device.createCommandEncoder());
      const encoder = encoders.shift();
      kernel.encode(encoder, {label: 'early'}, 1);
      device.queue.submit([encoder.finish()]);
      kernel.run({label: 'late'}, 1);
    });
    return lap.summary();
  });
  const {seen, timed} = summary.frames;
  const counts = ['early', 'late'].map(name => scopeNamed(summary, name).gpu.count);
  assert.deepEqual([seen, ...counts], [80, timed, timed]);
  assert.ok(timed >= 6);
});

test('untimed ticks keep their own times and uploads, and a live view has them all', async () => {
  const {live, events} = await inPage(async ({animate, attach, device, makeKernel}) => {
    const lap = await attach(device, {every: 1000});
    const kernel = makeKernel(device);
    const buffer = device.createBuffer({size: 4096, usage: GPUBufferUsage.COPY_DST});
    await animate(90, frame => {
      device.queue.writeBuffer(buffer, 0, new Uint8Array(4 * (frame + 1)));
      kernel.run({label: 'pass'}, 1);
      if (frame === 80) for (const until = performance.now() + 150; performance.now() < until;);
    });
    return {live: await lap.live(), events: JSON.parse(await (await lap.recording()).text())};
  });
  assert.deepEqual([live.frames.seen, live.frames.timed], [90, 1]);
  const args = name => events.filter(event => event.name === name).map(event => event.args);
  assert.ok(args('frame').find(({frame}) => frame === 80).cpu_ns >= 149e6);
  assert.deepEqual(
    args('uploaded bytes').map(({value}) => value),
    Array.from({length: 90}, (_, frame) => 4 * (frame + 1))
  );
});

test('5,000 dispatches in one pass give the same output when each is timed', async () => {
  const run = options =>
    inPage(async ({attach, device, makeKernel}, options) => {
      const lap = options && (await attach(device, options));
      const [a, b] = [
        makeKernel(device, {label: 'a', rounds: 3}),
        makeKernel(device, {label: 'b', rounds: 5})
      ];
      const counts = device.createBuffer({
        size: 12,
        usage: GPUBufferUsage.INDIRECT | GPUBufferUsage.COPY_DST
      });
      device.queue.writeBuffer(counts, 0, new Uint32Array([2, 1, 1]));
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass({label: 'model'});
      const offsets = new Uint32Array(3);
      for (let layer = 0; layer < 1250; layer++) {
        pass.pushDebugGroup('layer');
        offsets[1] = 256 * (layer % 7);
        pass.setPipeline(a.pipeline);
        pass.setBindGroup(0, a.binding, offsets, 1, 1);
        offsets.fill(4096);
        pass.dispatchWorkgroups(1);
        pass.dispatchWorkgroups(3);
        pass.setPipeline(b.pipeline);
        pass.setBindGroup(0, b.binding, [512]);
        pass.dispatchWorkgroupsIndirect(counts, 0);
        pass.popDebugGroup();
        pass.dispatchWorkgroups(1);
      }
      pass.end();
      device.queue.submit([encoder.finish()]);
      const checksums = [await a.checksum(), await b.checksum()];
      await device.queue.onSubmittedWorkDone();
      return {checksums, summary: await lap?.summary()};
    }, options);
  const {checksums, summary} = await run({detail: 'dispatches'});
  assert.deepEqual(checksums, (await run()).checksums);
  assert.deepEqual(
    summary.scopes.slice(0, 6).map(({name, parent, gpu}) => [name, parent, gpu?.count]),
    [
      ['model', null, 1],
      ['layer', 0, 1250],
      ['a 1x1x1', 1, 1250],
      ['a 3x1x1', 1, 1250],
      ['b indirect', 1, 1250],
      ['b 1x1x1', 0, 1250]
    ]
  );
});

test('one task with 200 encoders loses no time, and mixes none up', async () => {
  const summary = await inPage(async ({attach, device, makeKernel}) => {
    const lap = await attach(device);
    const kernel = makeKernel(device);
    for (let count = 0; count < 200; count++) kernel.run({label: 'many'}, 1);
    await lap.done();
    return {...(await lap.summary()), events: JSON.parse(await (await lap.recording()).text())};
  });
  const begins = summary.events.filter(({name}) => name === 'many').map(({ts}) => ts);
  assert.equal(scopeNamed(summary, 'many').gpu.count, 200);
  assert.ok(begins.every((begin, index) => index === 0 || begin > begins[index - 1]));
});

test('a rejected submit gets no time, and costs the others in its task none', async () => {
  const summary = await inPage(async ({attach, device, makeKernel}) => {
    const lap = await attach(device);
    const kernel = makeKernel(device);
    device.pushErrorScope('validation');
    for (let frame = 0; frame < 12; frame++) {
      const encoder = device.createCommandEncoder();
      kernel.encode(encoder, {label: frame % 3 === 2 ? 'rejected' : 'first'});
      if (frame % 3 === 2) encoder.popDebugGroup();
      device.queue.submit([encoder.finish()]);
      kernel.run({label: 'second'});
      await lap.done();
    }
    return lap.summary();
  });
  assert.deepEqual(
    ['first', 'rejected', 'second'].map(name => scopeNamed(summary, name).gpu?.count),
    [8, undefined, 12]
  );
});

test('a budget leaves out the wait for each tick, and still times a light page', async () => {
  for (const endsItsFrames of [false, true]) {
    const summary = await inPage(async ({attach, device, makeKernel, nextTick}, endsItsFrames) => {
      // The page's clock moves only here, so each frame is all waiting, however loaded the machine.
      const lap = await attach(device, {overhead: 0.01});
      let now = performance.now();
      performance.now = () => now;
      const kernel = makeKernel(device);
      for (let frame = 0; frame < 20; frame++) {
        await nextTick();
        kernel.run({}, 1);
        await new Promise(resolve => setTimeout(resolve));
        now += frame % 2 ? 12 : 4;
        if (endsItsFrames) lap.endFrame();
        now += 4;
      }
      return lap.summary();
    }, endsItsFrames);
    const {message} = finding(summary, 'overhead');
    const every = Number(/now times (?:one frame in (\d+)|every frame)/.exec(message)[1] ?? 1);
    assert.ok(every < 1000 && (endsItsFrames || every > 100), `${every}`);
  }
});

test('a run whose oldest frames were let go is not called complete', async () => {
  const summaries = await inPage(async ({attach, device}) => {
    const lap = await attach(device);
    const name = 'long '.repeat(50);
    const after = async frames => {
      for (let frame = 0; frame < frames; frame++) {
        for (let scope = 0; scope < 1000; scope++) lap.beginCpu(name)();
        lap.endFrame();
      }
      const {complete, frames: counts} = await lap.summary();
      return [complete, counts.seen];
    };
    return [await after(10), await after(240)];
  });
  assert.deepEqual(summaries[0], [true, 10]);
  assert.ok(!summaries[1][0] && summaries[1][1] < 250, `${summaries[1]}`);
});

test('an upload counts what WebGPU copies, and sizes and bundles may be any iterable', async () => {
  const {expected, events} = await inPage(async ({attach, requestDevice}) => {
    const requiredFeatures = ['bc', 'etc2', 'astc'].map(name => `texture-compression-${name}`);
    const device = await requestDevice({requiredFeatures});
    const lap = await attach(device);
    const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
    const make = (format, usage = GPUTextureUsage.COPY_DST) =>
      device.createTexture({format, size: [120, 120, 2], usage});
    const data = new Uint8Array(1 << 20);
    const padded = {bytesPerRow: 2048, rowsPerImage: 120};
    const write = (format, size, layout = padded, aspect = 'all') =>
      device.queue.writeTexture({texture: make(format), aspect}, data, layout, size);
    const source = new ImageData(8, 8);
    const cases = [
      [256, () => write('rgba8unorm', [8, 8])],
      [32, () => write('rgba8unorm', [8], {})],
      [1024, () => write('rgba16float', new Uint32Array([8, 8, 2]))],
      [24, () => write('r8uint', [8, 3].values())],
      [96, () => write('rg32float', {width: 6, depthOrArrayLayers: 2})],
      [32, () => write('bc1-rgba-unorm', [8, 8])],
      [64, () => write('bc7-rgba-unorm-srgb', [8, 8])],
      [32, () => write('etc2-rgb8a1unorm', [8, 8])],
      [64, () => write('eac-rg11unorm', [8, 8])],
      [96, () => write('astc-10x5-unorm', [20, 15])],
      [64, () => write('depth24plus-stencil8', [8, 8], padded, 'stencil-only')],
      [
        64,
        () =>
          device.queue.copyExternalImageToTexture(
            {source},
            {texture: make('rg8unorm', usage)},
            [8, 4].values()
          )
      ]
    ];
    const colorFormats = ['r8unorm'];
    const module = device.createShaderModule({
      code: `@vertex fn corner() -> @builtin(position) vec4f { return vec4f(); }
        @fragment fn color() -> @location(0) vec4f { return vec4f(); }`
    });
    const targets = [{format: 'r8unorm'}];
    const bundler = device.createRenderBundleEncoder({colorFormats});
    bundler.setPipeline(
      device.createRenderPipeline({layout: 'auto', vertex: {module}, fragment: {module, targets}})
    );
    for (const corners of [3, 3, 3]) bundler.draw(corners);
    const bundle = bundler.finish();
    const view = make('r8unorm', usage).createView({dimension: '2d', arrayLayerCount: 1});
    for (const [, upload] of cases) {
      upload();
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{view, loadOp: 'load', storeOp: 'store'}]
      });
      pass.executeBundles([bundle, bundle].values());
      pass.end();
      device.queue.submit([encoder.finish()]);
      await lap.done();
    }
    return {
      expected: cases.map(([bytes]) => bytes),
      events: JSON.parse(await (await lap.recording()).text())
    };
  });
  const values = name => events.filter(event => event.name === name).map(({args}) => args.value);
  assert.deepEqual(values('uploaded bytes'), expected);
  assert.deepEqual(
    values('draws'),
    expected.map(() => 6)
  );
});

test('draws whose number cannot be known are counted as such', async () => {
  const {counters} = await inPage(async ({attach, device}) => {
    // Few adapters have multi-draws.
    globalThis.GPURenderPassEncoder.prototype.multiDrawIndirect = () => {};
    const early = device.createRenderBundleEncoder({colorFormats: ['r8unorm']}).finish();
    const lap = await attach(device);
    const usage = GPUTextureUsage.RENDER_ATTACHMENT;
    const view = device.createTexture({format: 'r8unorm', size: [1], usage}).createView();
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{view, loadOp: 'load', storeOp: 'store'}]
    });
    pass.executeBundles([early]);
    pass.multiDrawIndirect({}, 0, 40);
    pass.multiDrawIndirect({}, 0, 500, {}, 0);
    pass.end();
    device.queue.submit([encoder.finish()]);
    await lap.done();
    return lap.summary();
  });
  assert.deepEqual(
    counters.map(({name, total}) => [name, total]),
    [
      ['draws', 42],
      ['uncounted draws', 2]
    ]
  );
});

test('bad input is refused with its cause', async () => {
  const messages = await inPage(async ({attach, watch, device}) => {
    const faults = [
      () => attach({}),
      () => attach(device, {detail: 'all'}),
      () => attach(device, {frameOn: 'present'}),
      () => attach(device, {overhead: 5}),
      () => attach(device, {every: -1}),
      async () => watch({detial: 'laps'}),
      async () => (await attach(device)).count('n', NaN),
      () => attach(device),
      () => watch().summary()
    ];
    const messages = [];
    for (const fault of faults) messages.push(await fault().then(String, error => error.message));
    return messages;
  });
  const causes = [
    'needs a GPUDevice',
    'detail must be',
    'frameOn must be',
    'overhead must be from 0 to 1',
    'every must be a whole',
    'detial is not an option',
    'finite amount',
    'already being timed',
    'no WebGPU device'
  ];
  causes.forEach((cause, index) => assert.ok(messages[index].includes(cause), messages[index]));
});
