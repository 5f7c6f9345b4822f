// Programs built on published packages, which hold no gpulap code.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';
import {launchPrecise, nativeReport, passNames, scopeNamed, serve, withPage} from './harness.js';

const [server, browser] = [await serve(), await launchPrecise()];
after(() => (server.close(), browser.close()));

const plain = use => withPage(browser, server.url(), use);
const timed = (use, allowed) => withPage(browser, server.url(['/gpulap/auto.js']), use, allowed);
const summaryOf = page => page.evaluate(() => globalThis.gpulap.summary());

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
    assert.match(warnings.join(), /gpulap: The page took a WebGL context/);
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
