// Programs built on published packages, which hold no gpulap code.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {after, test} from 'node:test';
import {
  finding,
  launchPrecise,
  nativeReport,
  passNames,
  scopeNamed,
  serve,
  withPage
} from './harness.js';

const [server, browser] = [await serve(), await launchPrecise()];
const folder = mkdtempSync(path.join(tmpdir(), 'gpulap-engines-'));
after(() => (server.close(), rmSync(folder, {recursive: true}), browser.close()));

const plain = use => withPage(browser, server.url(), use);
const timed = (use, allowed) => withPage(browser, server.url(['/gpulap/auto.js']), use, allowed);
const summaryOf = page => page.evaluate(() => globalThis.gpulap.summary());

const FRAMES = 8;
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const passesOf = ({scopes}) => scopes.filter(({kind}) => kind === 'render');

const runEngine = (page, engine, options) =>
  page.evaluate(
    async ([engine, options]) => (await import(`/${engine}.js`)).run(options),
    [engine, {frames: FRAMES, ...options}]
  );

/** Gives what the engine says of itself as `own`, beside gpulap's summary and recording. */
const record = (engine, options, watchOptions) =>
  plain(async page => {
    const session = await page.evaluateHandle(
      async options => (await import('/gpulap/index.js')).watch(options),
      watchOptions
    );
    const own = await runEngine(page, engine, options);
    const file = path.join(mkdtempSync(path.join(folder, engine)), 'gpulap.json');
    const recording = await session.evaluate(async session => {
      await session.detach();
      return (await session.recording()).text();
    });
    writeFileSync(file, recording);
    return {own, file, summary: JSON.parse(nativeReport(recording, '--json'))};
  });

function gate(before, after) {
  const words = ['compare', '--json', '--fail-on-more', 'all', before.file, after.file];
  const {status, stdout} = spawnSync(process.env.GPULAP, words, {encoding: 'utf8'});
  return {status, counts: JSON.parse(stdout).counts};
}

/** Every pass has a time, and the run's totals are the engine's. */
function assertCounted(run) {
  const {counts} = gate(run, run);
  for (const name of ['draws', 'triangles'])
    assert.equal(counts[name].new, sum(run.own.counts, frame => frame[name]), name);
  for (const {name, calls, gpu} of passesOf(run.summary)) assert.equal(gpu?.count, calls, name);
}

/** The engine's time for a frame of these rows comes from the stamps that gpulap read too. */
function assertOwnTime(ownNs, rows) {
  const [least, most] = ['min_ns', 'max_ns'].map(side =>
    sum(rows, ({calls, gpu}) => Math.round(calls / FRAMES) * gpu[side])
  );
  assert.ok(ownNs > 0 && ownNs > least - 100 && ownNs < most + 100, `${least} ${ownNs} ${most}`);
}

const SHADOWS = {shadows: [512, 64]};
const three = await record('three', SHADOWS);

test("three.js's rows add up to its own counts, and each size of shadow map has one", () => {
  assertCounted(three);
  const rows = passesOf(three.summary);
  const perFrame = of => sum(rows, row => row.calls * of(row.work)) / FRAMES;
  assert.deepEqual(
    {
      passes: perFrame(() => 1),
      draws: perFrame(({draws}) => draws),
      triangles: perFrame(({triangles}) => triangles)
    },
    three.own.counts.at(-1)
  );
  // Three boxes, of twelve triangles each.
  assert.deepEqual(
    rows
      .filter(({name}) => /shadow/i.test(name))
      .map(({calls, work}) => [calls, work.attachments[0].width, work.draws, work.triangles]),
    SHADOWS.shadows.map(side => [FRAMES, side, 3, 36])
  );
});

for (const [name, options] of [
  ['trackTimestamp', {trackTimestamp: true}],
  ['its Inspector', {inspected: true}]
])
  test(`three.js with ${name} is timed, and keeps its own times`, async () => {
    const run = await record('three', {...SHADOWS, ...options});
    assertCounted(run);
    assert.deepEqual(run.own.pixels, three.own.pixels);
    assert.equal(passesOf(run.summary).length, passesOf(three.summary).length);
    assertOwnTime(1e6 * run.own.gpuMs, passesOf(run.summary));
  });

test('more pixels, a larger shadow map and a leak fail the count gate, and a rerun passes', async () => {
  const gateOn = async change => gate(three, await record('three', {...SHADOWS, ...change}));
  const growth = ({old, new: now}) => now - old;
  assert.equal((await gateOn({})).status, 0);

  const larger = await gateOn({size: 256});
  assert.deepEqual([larger.status, larger.counts.pixels.change], [3, 'more']);

  const sharper = await gateOn({shadows: [2048, 64]});
  assert.equal(sharper.status, 3);
  assert.equal(growth(sharper.counts.pixels), FRAMES * (2048 ** 2 - 512 ** 2));

  const leaking = await gateOn({leaks: true});
  assert.equal(leaking.status, 3);
  assert.equal(growth(leaking.counts.memory), FRAMES * 2 ** 20);
});

test('Babylon.js has a row for each pass, with its own timing off and on', async () => {
  const {pixels} = await plain(page => runEngine(page, 'babylon'));
  assert.ok(pixels.colors > 20);
  for (const timesItself of [false, true]) {
    const run = await record('babylon', {timesItself});
    const {own, summary} = run;
    assert.deepEqual(own.pixels, pixels);
    assertCounted(run);

    // A pass is labelled by its target, which is the next effect's input.
    const rows = passesOf(summary);
    const main = rows.filter(({name}) => name.includes('MainRenderPass'));
    const others = rows.filter(row => !main.includes(row));
    assert.deepEqual(
      others.map(({name, calls, work}) => [/RTT-(.*) - /.exec(name)[1], calls, work.triangles]),
      own.effects.map((name, at) => [name, FRAMES, at === 0 ? own.meshTriangles : 2])
    );
    assert.deepEqual(
      [...others, main.find(({pipelines}) => pipelines.length > 0)].map(row => row.shader_name),
      ['default', 'extractHighlights', 'kernelBlur', 'kernelBlur', 'bloomMerge', 'imageProcessing']
    );
    assert.ok(main.length === 1 || main.length === 2, 'it is cleared, and then drawn to');
    if (timesItself) assertOwnTime(own.mainPassNs, main);
  }
});

test("TensorFlow.js's kernels and dispatches are the programs that it ran", async () => {
  const expected = await plain(page => runEngine(page, 'tensorflow'));
  const programs = expected.programs.at(-1);
  const product = sides => sides.reduce((a, b) => a * b);

  const whole = await record('tensorflow');
  assert.deepEqual(whole.own, expected);
  const [pass, ...more] = whole.summary.scopes.filter(({kind}) => kind === 'compute');
  assert.deepEqual([pass.gpu.count, more], [FRAMES, []]);
  assert.doesNotMatch(pass.name, /Slice/, 'its first kernel is among its lightest');
  assert.match(finding(whole.summary, 'many-kernels').message, /--detail dispatches/);
  assert.deepEqual(
    [pass.work.dispatches, pass.work.workgroups, pass.work.invocations],
    [
      programs.length,
      sum(programs, ({grid}) => product(grid)),
      sum(programs, ({grid, size}) => product(grid) * product(size))
    ]
  );

  const {own, summary} = await record('tensorflow', {}, {detail: 'dispatches'});
  assert.deepEqual(own, expected);
  const ran = summary.kernels.flatMap(({name, scopes}) =>
    scopes.flatMap(index => {
      const {gpu, work} = summary.scopes[index];
      const call = `${/^\w+/.exec(name)} ${work.workgroups} of ${work.workgroup_size}`;
      return Array(gpu.count).fill(call);
    })
  );
  // Some frames are left whole, to learn what splitting costs.
  const split = summary.scopes.find(({kind}) => kind === 'compute').gpu.count;
  assert.ok(split >= FRAMES / 2);
  assert.deepEqual(
    ran.sort(),
    own.programs
      .slice(-split)
      .flat()
      .map(({name, grid, size}) => `${name} ${product(grid)} of ${size}`)
      .sort()
  );
});

const runThree = (page, options) =>
  page.evaluate(async options => {
    const scene = await (await import('/three.js')).makeScene(options);
    return scene.run(70, frame => {
      if (frame === 50) scene.addWater();
      scene.draw(frame);
      return frame === 69 && scene.readPixels();
    });
  }, options);

test('three.js draws the same pixels, and a material added in mid-run is named in its hitch', async () => {
  const expected = await plain(runThree);
  assert.ok(expected.colors > 100);
  await timed(async page => {
    assert.deepEqual(await runThree(page), expected);
    const recording = await page.evaluate(async () => {
      await globalThis.gpulap.detach();
      return (await globalThis.gpulap.recording()).text();
    });
    const summary = JSON.parse(nativeReport(recording, '--json'));
    assert.equal(summary.frames.rule, 'tick');
    assert.deepEqual([summary.frames.seen, summary.frames.timed], [70, 70]);
    const names = passNames(summary);
    assert.ok(names.length >= 10, names.join());
    assert.deepEqual(
      names.filter(name => /^render$|_\d\d/.test(name)),
      []
    );
    for (const name of [/shadow/i, /bloom/i]) assert.match(names.join(), name);

    // The browser builds the pipeline in another process, so the stall comes some frames later.
    const named = summary.hitches.filter(({pipelines}) =>
      /createRenderPipeline \w*water/.test(pipelines)
    );
    assert.ok(
      named.some(hitch => hitch.pipeline_ns < hitch.interval_ns / 4),
      JSON.stringify(summary.hitches)
    );
  });
});

test('three.js falling back to WebGL gets a notice', () =>
  timed(async (page, warnings) => {
    await page.evaluate(() =>
      import('/three.js').then(({makeScene}) => makeScene({forceWebGL: true})).then(() => {})
    );
    await page.waitForFunction(() => globalThis.gpulap.notices.some(({id}) => id === 'webgl'));
    assert.match(warnings.join(), /gpulap: The page created a WebGL context/);
  }));

test('luma.gl computes and draws the same', async () => {
  const run = page => page.evaluate(async () => (await import('/luma.js')).run(12));
  const expected = await plain(run);
  assert.ok(expected.colors > 100 && expected.words > 0);
  await timed(async page => {
    assert.deepEqual(await run(page), expected);
    const summary = await summaryOf(page);
    assert.deepEqual(passNames(summary), ['grow', 'triangle']);
    for (const name of passNames(summary)) assert.equal(scopeNamed(summary, name).gpu.count, 12);
  });
});

test("Rerun's viewer, which is Rust's wgpu as WebAssembly, is timed", () =>
  timed(async page => {
    await page.evaluate(async () => {
      const {WebViewer} = await import('/modules/@rerun-io/web-viewer/index.js');
      const options = {
        render_backend: 'webgpu',
        hide_welcome_screen: true,
        width: '320px',
        height: '240px'
      };
      await new WebViewer().start(null, document.body, options);
    });
    let summary;
    for (let move = 0; !(summary?.frames.timed >= 5); move++) {
      assert.ok(move < 600, 'no frames came');
      await page.mouse.move(20 + (move % 200), 100);
      await page.waitForTimeout(100);
      summary = await page.evaluate(() => globalThis.gpulap.live());
    }
    assert.equal(summary.frames.rule, 'tick');
    assert.ok(summary.scopes.some(({name, gpu}) => /egui/.test(name) && gpu.count >= 5));
  }, /ERR_FAILED|Failed to fetch/));
