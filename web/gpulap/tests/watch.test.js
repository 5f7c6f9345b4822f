// The one-import mode, on programs that know nothing of gpulap.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';
import {
  finding,
  launchCoarse,
  launchPrecise,
  nativeReport,
  passNames,
  scopeNamed,
  serve,
  withPage
} from './harness.js';

const [server, browser] = [await serve(), await launchPrecise()];
after(() => (server.close(), browser.close()));

const AUTO = ['/gpulap/auto.js'];
const timed = (use, allowed) => withPage(browser, server.url(AUTO), use, allowed);
const summaryOf = page => page.evaluate(() => globalThis.gpulap.summary());

/** A heavy and a light pass in each frame. */
const animateTwo = (page, frames) =>
  page.evaluate(async frames => {
    const {animate, makeKernel, requestDevice} = await import('/work.js');
    const device = await requestDevice();
    const [heavy, light] = [makeKernel(device, {rounds: 2000}), makeKernel(device)];
    // A fence's floor is probed on an idle queue, which a loaded machine may not have again.
    await device.queue.onSubmittedWorkDone();
    await animate(frames, () => (heavy.run({label: 'heavy'}), light.run({label: 'light'}, 1)));
    return [
      await heavy.checksum(),
      await light.checksum(),
      [...device.features],
      device.features.has('timestamp-query')
    ];
  }, frames);

test('each pass of each tick is timed, and the page sees no difference', async () => {
  const expected = await withPage(browser, server.url(), page => animateTwo(page, 20));
  await timed(async page => {
    assert.deepEqual(await animateTwo(page, 20), expected);
    const summary = await summaryOf(page);
    assert.deepEqual(
      [summary.source, summary.frames.rule, summary.frames.timed],
      ['timestamps', 'tick', 20]
    );
    const [heavy, light] = [scopeNamed(summary, 'heavy').gpu, scopeNamed(summary, 'light').gpu];
    assert.deepEqual([heavy.count, light.count], [20, 20]);
    assert.ok(heavy.min_ns > light.min_ns);
    assert.equal(summary.counters.find(({name}) => name === 'dispatches').total, 40);
    assert.ok(summary.device.software && summary.device.cpu_resolution_ns % 100_000 === 0);
  });
});

test('the native command reads the saved recording, and reports what the page does', () =>
  timed(async page => {
    await animateTwo(page, 12);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.evaluate(() => globalThis.gpulap.save())
    ]);
    assert.equal(download.suggestedFilename(), 'gpulap.json');
    const recording = Buffer.concat(await (await download.createReadStream()).toArray());
    assert.ok(Array.isArray(JSON.parse(recording)));
    assert.deepEqual(await summaryOf(page), JSON.parse(nativeReport(recording, '--json')));
    assert.equal(await page.evaluate(() => globalThis.gpulap.table()), nativeReport(recording));
  }));

test('long labels that differ anywhere have their own rows', () =>
  timed(async page => {
    await page.evaluate(async () => {
      const {makeKernel, requestDevice} = await import('/work.js');
      const device = await requestDevice();
      const encoder = device.createCommandEncoder();
      for (const letter of 'abab') {
        const label = `${'é'.repeat(400)}${letter}${'x'.repeat(400)}`;
        encoder.beginComputePass({label}).end();
        const grouped = encoder.beginComputePass();
        grouped.pushDebugGroup(label);
        grouped.popDebugGroup();
        grouped.end();
      }
      makeKernel(device, {label: 'short'}).encode(encoder, {});
      device.queue.submit([encoder.finish()]);
      await globalThis.gpulap.detach();
    });
    assert.equal(new Set(passNames(await summaryOf(page))).size, 5);
  }));

test('unlabelled passes are named as native capture names them, in a descriptor that is reused', () =>
  timed(async page => {
    const left = await page.evaluate(async () => {
      const {makeKernel, requestDevice} = await import('/work.js');
      const device = await requestDevice();
      const encoder = device.createCommandEncoder();
      const reused = {};
      const kernels = [
        {label: 'blur'},
        {label: 'water_1042'},
        {entry: 'spread_across'},
        {entry: 'main'},
        {entry: 'main'}
      ];
      const made = kernels.map(options => makeKernel(device, options));
      for (const kernel of made) kernel.encode(encoder, reused);
      made[0].encode(
        encoder,
        new (class {
          #name = 'inherited';
          get label() {
            return this.#name;
          }
        })()
      );
      const grouped = encoder.beginComputePass();
      grouped.pushDebugGroup('bloom');
      grouped.popDebugGroup();
      grouped.end();
      const renamed = encoder.beginComputePass();
      renamed.label = 'afterwards';
      renamed.end();

      const canvas = new OffscreenCanvas(8, 8).getContext('webgpu');
      canvas.configure({device, format: 'rgba8unorm'});
      const make = label =>
        device.createTexture({
          label,
          size: [96, 54],
          format: 'rgba8unorm',
          usage: GPUTextureUsage.RENDER_ATTACHMENT
        });
      const clear = texture =>
        encoder
          .beginRenderPass(
            Object.freeze({
              colorAttachments: [{view: texture.createView(), loadOp: 'clear', storeOp: 'store'}]
            })
          )
          .end();
      clear(make('shadow map'));
      clear(canvas.getCurrentTexture());
      encoder.pushDebugGroup('post');
      clear(make());
      encoder.popDebugGroup();
      device.queue.submit([encoder.finish()]);
      await globalThis.gpulap.detach();
      return Reflect.ownKeys(reused);
    });
    assert.deepEqual(left, []);
    assert.deepEqual(passNames(await summaryOf(page)), [
      ...['blur', 'water', 'spread_across', 'main', 'main #2', 'inherited', 'bloom'],
      ...['afterwards', 'shadow map', 'surface', 'post (color 96x54)']
    ]);
  }));

test("a pass keeps its own stamps, and the page's mistakes stay its own", () =>
  timed(async page => {
    const seen = await page.evaluate(async () => {
      const {makeKernel, requestDevice} = await import('/work.js');
      const device = await requestDevice({requiredFeatures: ['timestamp-query']});
      const kernel = makeKernel(device);
      const querySet = device.createQuerySet({type: 'timestamp', count: 2});
      kernel.run({
        label: 'own',
        timestampWrites: {querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1}
      });
      const encoder = device.createCommandEncoder();
      kernel.encode(encoder, {label: 'retried'});
      const commands = encoder.finish();
      const faults = [
        () => device.queue.submit([commands, null]),
        () => device.queue.submit(),
        () => device.createCommandEncoder().beginRenderPass()
      ];
      const thrown = faults.map(fault => {
        try {
          return fault();
        } catch (error) {
          return error.name;
        }
      });
      device.queue.submit(new Set([commands]).values());
      await kernel.checksum();
      return [...thrown, device.features.has('timestamp-query')];
    });
    assert.deepEqual(seen, ['TypeError', 'TypeError', 'TypeError', true]);
    const summary = await summaryOf(page);
    assert.equal(scopeNamed(summary, 'own').gpu.count, 1);
    assert.equal(scopeNamed(summary, 'retried').gpu.count, 1);
  }));

test('a page that did not ask for timestamps can neither find nor use them, even after a detach', async () => {
  const probe = page =>
    page.evaluate(async () => {
      const {GPUDevice, GPUSupportedFeatures} = globalThis;
      const {requestDevice} = await import('/work.js');
      const outcome = call => {
        try {
          return typeof call();
        } catch (error) {
          return error.name;
        }
      };
      const look = device => {
        const {features} = device;
        const visited = [];
        features.forEach((value, key, all) => visited.push([value, key, all === features]));
        return [
          [[...features], [...features.keys()], [...features.values()], [...features.entries()]],
          [visited, features.size, features.has('timestamp-query'), features === device.features],
          [String(features), features instanceof GPUSupportedFeatures, 'add' in features],
          [Reflect.ownKeys(device), Reflect.ownKeys(features)],
          [device.createQuerySet.name, device.createQuerySet.length, device.queue.submit.length],
          ['timestamp', 'occlusion'].map(type =>
            outcome(() => device.createQuerySet({type, count: 2}))
          )
        ];
      };
      const devices = [
        await requestDevice(),
        await requestDevice({requiredFeatures: ['timestamp-query']}),
        await requestDevice()
      ];
      devices[2].destroy();
      const [device] = devices;
      const seen = [
        devices.map(look),
        GPUSupportedFeatures.prototype.has.call(device.features, 'timestamp-query'),
        outcome(() =>
          GPUDevice.prototype.createQuerySet.call(device, {type: 'timestamp', count: 2})
        )
      ];
      await globalThis.gpulap?.detach();
      return [...seen, devices.map(look)];
    });
  const expected = await withPage(browser, server.url(), probe);
  assert.equal(expected[2], 'TypeError');
  assert.deepEqual(await timed(probe), expected);
});

test('a page that draws from a timer has a frame for each tick in which it drew', () =>
  timed(async page => {
    await page.evaluate(async () => {
      const {makeKernel, nextTick, requestDevice} = await import('/work.js');
      const device = await requestDevice();
      const kernel = makeKernel(device);
      const canvas = document.body
        .appendChild(document.createElement('canvas'))
        .getContext('webgpu');
      canvas.configure({device, format: 'bgra8unorm'});
      for (let frame = 0; frame < 5; frame++) {
        await new Promise(resolve => setTimeout(resolve));
        canvas.getCurrentTexture();
        kernel.run();
        kernel.run();
        // Unlike a tick, this is not seen by gpulap.
        const box = document.body.appendChild(document.createElement('p'));
        await new Promise(resolve => new ResizeObserver(resolve).observe(box));
      }
      await nextTick();
    });
    const summary = await summaryOf(page);
    assert.deepEqual(
      [summary.frames.rule, summary.frames.seen, scopeNamed(summary, 'stir').calls],
      ['tick', 5, 10]
    );
  }));

test('without the feature, times are upper bounds from fences, whose floor is stated', () =>
  timed(async page => {
    await page.evaluate(() => {
      const {get} = Object.getOwnPropertyDescriptor(globalThis.GPUAdapter.prototype, 'features');
      Object.defineProperty(globalThis.GPUAdapter.prototype, 'features', {
        get() {
          return new Set([...get.call(this)].filter(feature => feature !== 'timestamp-query'));
        }
      });
    });
    await animateTwo(page, 20);
    const summary = await summaryOf(page);
    assert.deepEqual(
      [summary.source, summary.fallback, summary.frames.timed],
      ['fence', 'no-timestamps', 20]
    );
    assert.deepEqual([summary.frames.gpu.estimate, summary.frames.gpu.p50_low_ns], [true, 0]);
    assert.ok(summary.device.fence_floor_high_ns > 0);
    assert.match(finding(summary, 'fence').message, /round trip of an empty submit \(at most [\d.]+ .s\)/);
    assert.equal(scopeNamed(summary, 'heavy').gpu, null);
  }));

test("under the browser's rounded stamps, a short pass has a mean and no exact percentile", async () => {
  const coarse = await launchCoarse();
  try {
    await withPage(coarse, server.url(AUTO), async page => {
      await page.evaluate(async () => {
        const {makeKernel, requestDevice} = await import('/work.js');
        const device = await requestDevice();
        const kernel = makeKernel(device);
        for (let frame = 0; frame < 200; frame++) {
          const encoder = device.createCommandEncoder();
          encoder.beginComputePass({label: 'empty'}).end();
          kernel.encode(encoder);
          device.queue.submit([encoder.finish()]);
          await device.queue.onSubmittedWorkDone();
        }
      });
      const summary = await summaryOf(page);
      assert.deepEqual([summary.device.resolution_ns, summary.frames.rule], [65536, 'wait']);
      const {gpu, gpu_mean: mean} = scopeNamed(summary, 'empty');
      assert.ok(
        gpu === null && mean.count === 200 && mean.low_ns < mean.high_ns,
        JSON.stringify(summary.scopes)
      );
      assert.match(finding(summary, 'coarse-clock').message, /steps of 65.5 µs/);
    });
  } finally {
    await coarse.close();
  }
});

test('a device that is destroyed in mid-run keeps its earlier times, and the next is a new part', () =>
  timed(async page => {
    await page.evaluate(async () => {
      const {animate, makeKernel, requestDevice} = await import('/work.js');
      const device = await requestDevice();
      const kernel = makeKernel(device);
      await animate(5, () => kernel.run());
      await globalThis.gpulap.flush();
      await animate(3, frame => (kernel.run(), frame === 0 && device.destroy()));
    });
    await animateTwo(page, 4);
    const {parts} = await summaryOf(page);
    assert.deepEqual(
      parts.map(({device, frames}) => [device.lost, frames.seen, frames.timed, frames.reason]),
      [
        [true, 6, 5, 'device-lost'],
        [false, 4, 4, null]
      ]
    );
  }));

test("the loss of the browser's GPU process is reported", async () => {
  const doomed = await launchPrecise();
  try {
    await withPage(doomed, server.url([...AUTO, '/spin.js']), async page => {
      await page.waitForFunction(() => globalThis.spin?.frames >= 5);
      await page.evaluate(() => globalThis.gpulap.flush());
      await (await doomed.newBrowserCDPSession()).send('Browser.crashGpuProcess');
      const outcome = await page.evaluate(async () => {
        const [profiler] = globalThis.gpulap.profilers;
        await profiler.device.lost;
        return profiler.done();
      });
      const summary = await summaryOf(page);
      assert.ok(outcome === 'lost' && summary.frames.timed >= 4 && finding(summary, 'device-lost'));
    });
  } finally {
    await doomed.close();
  }
});

test('it works in a worker, where a frame ends at a readback', () =>
  withPage(browser, server.url(), async page => {
    const [expected, {checksum, recording}] = await page.evaluate(async () => {
      const run = src =>
        new Promise(
          resolve => (new Worker(src, {type: 'module'}).onmessage = ({data}) => resolve(data))
        );
      const [plain, timed] = [await run('/worker.js'), await run('/timed-worker.js')];
      return [plain, {...timed, recording: await timed.recording.text()}];
    });
    assert.equal(checksum, expected);
    const summary = JSON.parse(nativeReport(recording, '--json'));
    assert.deepEqual(
      [summary.frames.rule, summary.frames.timed, scopeNamed(summary, 'crunch').gpu.count],
      ['readback', 10, 10]
    );
  }));

// Under Playwright a tab is always in view, so this tells the page otherwise.
test('a hidden tab gets a notice, and its pause is no hitch', () =>
  timed(async (page, warnings) => {
    await page.evaluate(async () => {
      const {animate, makeKernel, requestDevice} = await import('/work.js');
      const kernel = makeKernel(await requestDevice());
      const hide = value => {
        Object.defineProperty(document, 'hidden', {value, configurable: true});
        document.dispatchEvent(new Event('visibilitychange'));
      };
      await animate(15, () => kernel.run());
      hide(true);
      await new Promise(resolve => setTimeout(resolve, 500));
      hide(false);
      await animate(5, () => kernel.run());
    });
    const summary = await summaryOf(page);
    assert.deepEqual([summary.frames.timed, summary.frames.cpu.count], [20, 19]);
    assert.ok(finding(summary, 'hidden') && !summary.hitches.some(({frame}) => frame === 15));
    assert.match(warnings.join(), /gpulap: The tab was hidden/);
  }));

test('a page that is left gets no notice of being hidden', () =>
  timed(async page => {
    await page.evaluate(() => void (console.warn = text => (sessionStorage.warned = text)));
    await page.reload();
    assert.equal(await page.evaluate(() => sessionStorage.warned), undefined);
  }));

test('a content policy that blocks WebAssembly gets a notice, and the page runs on', async () => {
  const run = (policy, expected) =>
    withPage(browser, server.url([...AUTO, '/spin.js'], {policy}), async page => {
      while (!(await page.evaluate(() => globalThis.spin?.frames >= 3)))
        await page.waitForTimeout(50);
      const seen = await page.evaluate(() => [
        globalThis.gpulap.notices.map(({id}) => id),
        globalThis.gpulap.profilers.length
      ]);
      assert.deepEqual(seen, expected);
    });
  await run("default-src 'self'", [['content-policy'], 0]);
  await run("default-src 'self'; script-src 'self' 'wasm-unsafe-eval'", [[], 1]);
});
