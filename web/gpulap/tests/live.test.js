// The live display in a page: `gpulap/live` and showPanels().
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {after, describe, before, test} from 'node:test';
import {setTimeout as sleep} from 'node:timers/promises';
import axe from 'axe-core';
import {openPage} from '../../tests/browser.js';
import {launchCoarse, launchPrecise, scopeNamed, serve, withPage} from './harness.js';

const [server, browser] = [await serve(), await launchPrecise()];
after(() => (server.close(), browser.close()));

const LIVE = '/gpulap/live.js';
const STRICT = `default-src 'none'; img-src 'self'; script-src 'self' 'wasm-unsafe-eval'; require-trusted-types-for 'script'; trusted-types lit-html`;
const NS = {ns: 1, µs: 1e3, ms: 1e6, s: 1e9};

const windowOf = page => page.getByRole('region', {name: 'gpulap', exact: true});
const button = (page, name) => page.getByRole('button', {name, exact: true});
const passRows = page => page.getByRole('list', {name: 'Costliest passes'}).getByRole('button');
const says = (page, text) => windowOf(page).getByText(text).first().waitFor();
const boxOf = page => windowOf(page).boundingBox();
const headline = page => page.locator('.headline b').first().textContent();

async function until(check) {
  for (let tries = 0; !(await check()); await sleep(50)) assert.ok(++tries < 1200, `${check}`);
}

async function moreFrames(page, count) {
  const frames = () => page.evaluate(() => globalThis.orbit?.frames ?? 0);
  const enough = (await frames()) + count;
  await until(async () => (await frames()) >= enough);
}

/** Stops the page's work, and gives the summary of the frames that the display then covers. */
async function settle(page) {
  await page.evaluate(() => void (globalThis.orbit.running = false));
  await page.evaluate(() => globalThis.gpulap.flush());
  await says(page, 'No new frames');
  return page.evaluate(() => globalThis.gpulap.live());
}

/** The text is a time, a range or an upper bound, to three digits. */
function assertShows(text, low, high) {
  const [, bound, from, fromUnit, to, unit] =
    /(≤ )?(?:([\d.]+)(?: (\S+))?–)?([\d.]+) (\S+)$/.exec(text.trim()) ?? assert.fail(text);
  const shown = [bound ? 0 : from ? from * NS[fromUnit ?? unit] : to * NS[unit], to * NS[unit]];
  const near = (ns, index) => Math.abs(shown[index] - ns) <= ns / 190;
  assert.ok([low, high].every(near), `${text} is not ${low} to ${high} ns`);
}

function boundsOf({gpu, gpu_mean: mean, distortion}) {
  const low = mean?.low_ns ?? gpu.p50_low_ns ?? gpu.p50_ns;
  const stamps = distortion?.ns === null ? distortion.high_ns : 0;
  return [Math.max(low - stamps, 0), mean?.high_ns ?? gpu.p50_high_ns ?? gpu.p50_ns];
}

/** The figures of a pass that runs several times in a frame, from the expanded display's data. */
async function sumsOf(page, name) {
  await button(page, 'Expand').click();
  const {scopes, timelines} = await page.locator('gpulap-panels').evaluate(({data}) => data);
  await button(page, 'Collapse').click();
  const {stats, mean} = timelines[0].passes[scopes.findIndex(scope => scope.name === name)].figures;
  return {gpu: stats, gpu_mean: mean};
}

async function dragBy(page, right, down) {
  const {x, y} = await boxOf(page);
  await page.mouse.move(x + 50, y + 12);
  await page.mouse.down();
  await page.mouse.move(x + 50 + right, y + 12 + down, {steps: 2});
  await page.mouse.up();
}

async function assertOnScreen(page) {
  const [{x, y, width, height}, screen] = [await boxOf(page), page.viewportSize()];
  assert.ok(x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height);
}

describe('over an animation, under a strict content policy', () => {
  let page, errors;
  const tracedFrame = async () =>
    Number(await page.getByRole('spinbutton', {name: 'Frame'}).inputValue());
  const run = running => page.evaluate(value => void (globalThis.orbit.running = value), running);

  before(async () => {
    ({page, errors} = await openPage(browser, {viewport: {width: 900, height: 600}}));
    await page.goto(server.url([LIVE, '/orbit.js'], {policy: STRICT}));
    await moreFrames(page, 130);
  });
  after(() => page.context().close());

  test('it starts small, clear of the top corners, with the figures of live()', async () => {
    const summary = await settle(page);
    const {x, y, width, height} = await boxOf(page);
    assert.ok(width <= 300 && height <= 90, `${width} by ${height}`);
    assert.deepEqual([x, y + height], [8, 592]);
    assertShows(await headline(page), ...boundsOf(summary.frames));
    const rows = await passRows(page).allTextContents();
    const costliest = ['heavy', '<b>light</b>']
      .map(name => scopeNamed(summary, name))
      .sort((a, b) => b.share - a.share);
    assert.equal(rows.length, 2);
    for (const [rank, pass] of costliest.entries()) {
      assert.ok(rows[rank].trim().startsWith(pass.name), rows[rank]);
      assertShows(rows[rank], ...boundsOf(pass.name === 'heavy' ? pass : await sumsOf(page, pass.name)));
    }
    assert.equal((await page.locator('.chart .line').getAttribute('d')).match(/h1/g).length, 120);
    await page.getByRole('img', {name: /software device/}).waitFor();
  });

  test('the page’s styles do not reach it', async () => {
    const looks = () =>
      windowOf(page).evaluate(root =>
        [root, ...root.querySelectorAll('*')].map(element => {
          const style = getComputedStyle(element);
          const {x, y, width, height} = element.getBoundingClientRect();
          return [x, y, width, height, ...[...style].map(name => style.getPropertyValue(name))].join();
        })
      );
    // The page's styles would take a hover away.
    await page.mouse.move(0, 0);
    const plain = await looks();
    await page.evaluate(() => {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(`button {width: 100%}
        html {transform: translateX(40px); overflow: hidden}
        :not(:defined) {display: none !important}
        * {font: italic 30px/3 serif !important; color: red !important; letter-spacing: 4px;
           text-transform: uppercase; direction: rtl; pointer-events: none; visibility: hidden;
           padding: 9px !important; cursor: none; white-space: pre}`);
      document.adoptedStyleSheets = [sheet];
    });
    const styled = await looks();
    await page.evaluate(() => void (document.adoptedStyleSheets = []));
    assert.deepEqual(styled, plain);
  });

  test('a pass opens its view, and axe finds no fault in either size or theme', async () => {
    await page.evaluate(axe.source);
    const faults = async () =>
      (await page.evaluate(() => window.axe.run('gpulap-display'))).violations.flatMap(
        ({id, nodes}) => nodes.map(node => `${id}: ${node.target}`)
      );
    assert.deepEqual(await faults(), []);
    await page.emulateMedia({colorScheme: 'dark'});
    assert.deepEqual(await faults(), []);
    await passRows(page).filter({hasText: 'heavy'}).press('Enter');
    const view = page.locator('gpulap-pass');
    await view.getByRole('heading', {name: 'heavy'}).first().waitFor();
    await view.getByRole('slider').first().waitFor();
    await view.getByText('1664525u').first().waitFor();
    assert.deepEqual(await faults(), []);
    const hasKeyboard = await view.evaluate(element => element.matches(':focus-within'));
    await button(page, 'Collapse').click();
    assert.ok(hasKeyboard);
  });

  test('keys, wheel and pointer in it do not reach the camera, and outside it they do', async () => {
    const take = () =>
      page.evaluate(() => [globalThis.orbit.camera.position.toArray(), globalThis.orbit.heard.splice(0)]);
    const [camera] = await take();
    await dragBy(page, 30, -20);
    await page.mouse.wheel(0, 200);
    await button(page, 'Expand').click();
    await page.getByRole('tab', {name: 'Overview'}).click();
    await page.keyboard.press('ArrowRight');
    await page.getByRole('tab', {name: 'GPU Graph', selected: true}).waitFor();
    await page.getByRole('searchbox').filter({visible: true}).pressSequentially('wasd');
    assert.equal(await page.getByRole('searchbox').filter({visible: true}).inputValue(), 'wasd');
    await page.mouse.wheel(0, 200);
    await button(page, 'Collapse').click();
    assert.deepEqual(await take(), [camera, []]);

    // A key and a drag that begin in the page also end there.
    await page.evaluate(() => void (document.body.style.height = '500px'));
    await page.mouse.move(700, 100);
    await page.mouse.down();
    await page.keyboard.down('ArrowLeft');
    const {x, y} = await boxOf(page);
    await page.mouse.move(x + 50, y + 12);
    await page.mouse.up();
    await button(page, 'Expand').focus();
    await page.keyboard.up('ArrowLeft');
    const [moved, heard] = await take();
    assert.notDeepEqual(moved, camera);
    for (const type of ['pointerdown', 'keydown', 'pointerup', 'keyup'])
      assert.ok(heard.includes(type), `${type} is not in ${heard}`);
  });

  test('a refresh reads little, small or expanded, and adds no animation callback', async () => {
    const mostParsed = async () => {
      await page.evaluate(() => void (globalThis.parsed = []));
      await until(() => page.evaluate(() => globalThis.parsed.length >= 2));
      return page.evaluate(() => Math.max(...globalThis.parsed));
    };
    await page.evaluate(() => {
      const {parse} = JSON;
      JSON.parse = text => (globalThis.parsed?.push(text.length), parse(text));
      const [ask, askers] = [requestAnimationFrame, (globalThis.askers = new Set())];
      globalThis.requestAnimationFrame = callback => (askers.add(new Error().stack.split('\n')[2]), ask(callback));
    });
    await run(true);
    const small = await mostParsed();
    await button(page, 'Expand').click();
    const expanded = await mostParsed();
    assert.ok(small < 3000 && expanded > small && expanded < 100_000, `${small}, ${expanded}`);
    await mostParsed();
    const askers = await page.evaluate(() => [...globalThis.askers]);
    assert.deepEqual(askers.filter(asker => !asker.includes('/orbit.js')), []);
    assert.ok(askers.length > 0);
  });

  test('pause holds everything, and steps through the frames on each side', async () => {
    await page.getByRole('tab', {name: 'GPU Trace'}).click();
    await page.getByRole('tab', {name: 'Overview'}).click();
    await moreFrames(page, 40);
    await button(page, 'Pause').click();
    const overview = () => page.locator('gpulap-overview').ariaSnapshot();
    const held = await overview();
    const frames = () =>
      page.locator('gpulap-panels').evaluate(({data}) => data.timelines[0].frames.map(({number}) => number));
    await until(async () => (await frames()).length === 180);
    assert.equal(await overview(), held);

    await page.getByRole('tab', {name: 'GPU Trace'}).click();
    const [at, kept] = [await tracedFrame(), await frames()];
    assert.ok(at <= kept[119] && at >= kept[115], `${at} is not at the end of the window`);
    assert.deepEqual(kept, kept.map((_, index) => kept[0] + index));
    for (const [name, by] of [['Next frame', 1], ['Next frame', 2], ['Previous frame', 1]]) {
      await button(page, name).click();
      assert.equal(await tracedFrame(), at + by);
    }
    await page.getByRole('slider', {name: 'Kept frames'}).press('Home');
    assert.equal(await tracedFrame(), kept[0]);
    await page.locator('gpulap-trace').getByText('heavy').first().waitFor();

    await button(page, 'Resume').click();
    await until(async () => (await tracedFrame()) > kept.at(-1) - 5);
  });

  test('to choose a frame is to pause, and to follow the latest is to resume', async () => {
    await button(page, 'Previous frame').click();
    await says(page, 'Paused');
    const at = await tracedFrame();
    await moreFrames(page, 40);
    await button(page, 'Previous frame').click();
    assert.equal(await tracedFrame(), at - 1);
    await page.locator('gpulap-trace').getByText('heavy').first().waitFor();
    await page.getByRole('checkbox', {name: 'Follow the latest'}).check();
    await button(page, 'Pause').waitFor();
  });

  test('it saves the report and the recording', async () => {
    await run(false);
    const saved = async name => {
      const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
      return [file.suggestedFilename(), readFileSync(await file.path(), 'utf8')];
    };
    const [[pageName, report], [name, recording]] = [
      await saved('Save report'),
      await saved('Save recording')
    ];
    assert.deepEqual([pageName, name], ['gpulap.html', 'gpulap.json']);
    assert.match(report, /^<!doctype html>/);
    assert.ok(JSON.parse(recording).filter(event => event.name === 'heavy').length > 130);
  });

  test('it says that the device is lost, and then follows the new one', async () => {
    await button(page, 'Collapse').click();
    await page.evaluate(() => globalThis.orbit.disconnect());
    await says(page, 'Device lost');
    await page.evaluate(async () => {
      await globalThis.orbit.connect();
      Object.assign(globalThis.orbit, {heavy: 'reborn', running: true});
    });
    await passRows(page).filter({hasText: 'reborn'}).click();
    await page.locator('gpulap-pass').getByRole('heading', {name: 'reborn'}).first().waitFor();
    await run(false);
  });

  test('it fits a screen of 320 pixels, expanded and small', async () => {
    await page.setViewportSize({width: 320, height: 480});
    for (const name of ['Collapse', 'Expand']) {
      await assertOnScreen(page);
      const [{x, width}, frame] = [await button(page, name).boundingBox(), await boxOf(page)];
      assert.ok(x + width <= frame.x + frame.width);
      await button(page, name).click();
    }
  });

  test('a second call moves the same display, and nothing raised an error', async () => {
    const outcome = await page.evaluate(async () => {
      const {gpulap} = globalThis;
      const displays = () => [...document.querySelectorAll('gpulap-display')];
      const parents = () => displays().map(display => display.parentElement.localName);
      const [first, second] = await Promise.all([gpulap.showPanels(), gpulap.showPanels()]);
      const seen = [first === second, first.element.localName, parents()];
      await gpulap.showPanels(document.body);
      seen.push(parents(), first.element.checkVisibility());
      await gpulap.showPanels();
      await gpulap.profilers[1].showPanels();
      seen.push(parents());
      await gpulap.detach();
      return [...seen, parents()];
    });
    assert.deepEqual(outcome, [true, 'gpulap-panels', ['html'], ['body'], true, ['html'], []]);
    assert.deepEqual(errors, []);
  });
});

test('it moves by pointer and keyboard, stays on screen and remembers its place', () =>
  withPage(browser, server.url([LIVE]), async page => {
    const corner = async () => (({x, y}) => [x, y])(await boxOf(page));
    await says(page, 'has not asked for a WebGPU device');
    const [x, y] = await corner();
    await dragBy(page, 300, -200);
    await button(page, 'Move with the arrow keys').press('ArrowUp');
    const [left, top] = await corner();
    assert.ok(Math.abs(left - x - 300) <= 1 && Math.abs(top - y + 220) <= 1, `${left}, ${top}`);
    await page.reload();
    await says(page, 'has not asked');
    assert.deepEqual(await corner(), [left, top]);
    await dragBy(page, 900, -top);
    await assertOnScreen(page);
    await page.setViewportSize({width: 320, height: 240});
    await assertOnScreen(page);

    await page.addInitScript(() =>
      Object.defineProperty(window, 'localStorage', {
        get() {
          throw new DOMException('Access is denied', 'SecurityError');
        }
      })
    );
    await page.reload();
    await button(page, 'Move with the arrow keys').press('Shift+ArrowUp');
    await page.evaluate(async () => {
      (await globalThis.gpulap.showPanels()).close();
      await globalThis.gpulap.showPanels();
    });
    assert.deepEqual(await corner(), [8, 8]);
  }));

test('when it is empty, it says why', async () => {
  await withPage(browser, server.url([LIVE]), async page => {
    await page.evaluate(async () => {
      globalThis.device = await (await import('/work.js')).requestDevice();
    });
    await says(page, 'no frame of GPU work has finished');
    await page.evaluate(() => globalThis.device.destroy());
    await says(page, 'lost before it finished a frame');
  });
  await withPage(
    browser,
    server.url([LIVE, '/spin.js'], {policy: "default-src 'self'"}),
    page => says(page, "Add 'wasm-unsafe-eval'"),
    /wasm-unsafe-eval|WebAssembly/
  );
});

test('a frame with an untimed pass has a reason in place of a time', () =>
  withPage(browser, server.url([LIVE]), async page => {
    await page.evaluate(async () => {
      const {animate, makeKernel, requestDevice} = await import('/work.js');
      const device = await requestDevice({requiredFeatures: ['timestamp-query']});
      const querySet = device.createQuerySet({type: 'timestamp', count: 1});
      const kernel = makeKernel(device);
      await animate(12, () => {
        kernel.run({label: 'timed'});
        kernel.run({label: 'untimed', timestampWrites: {querySet, endOfPassWriteIndex: 0}});
      });
    });
    await says(page, /Frames have no GPU time: \w/);
    assert.equal(await headline(page), '—');
    assert.match((await passRows(page).allTextContents()).join(), /^\s*timed[^,]+$/);
  }));

test('under a coarse clock, and with only fences, each time keeps its bounds', async () => {
  const coarse = await launchCoarse();
  const check = (options, more) =>
    withPage(coarse, server.url(), async page => {
      await page.evaluate(async options => {
        globalThis.gpulap = (await import('/gpulap/index.js')).watch(options);
        await Promise.all([import('/orbit.js'), globalThis.gpulap.showPanels()]);
      }, options);
      await moreFrames(page, 20);
      const summary = await settle(page);
      assertShows(await headline(page), ...boundsOf(summary.frames));
      await more(page);
    });
  try {
    await check({}, async page => {
      const [low_ns, high_ns] = boundsOf(await sumsOf(page, '<b>light</b>'));
      const text = await passRows(page).filter({hasText: 'light'}).textContent();
      assertShows(text, low_ns, high_ns);
    });
    await check({detail: 'fence'}, async page => {
      assert.match(await headline(page), /[≤–~]/);
      await says(page, /Passes have no times: \w/);
    });
  } finally {
    await coarse.close();
  }
});
