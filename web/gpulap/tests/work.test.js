// What a page's passes ran, and the memory that it holds, against amounts worked out by hand.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';
import {finding, launchPrecise, scopeNamed, serve, withPage} from './harness.js';

const [server, browser] = [await serve(), await launchPrecise()];
after(() => (server.close(), browser.close()));

/** Runs a function of known.js on a watched device. Gives the summary, and the recording's text. */
const run = (program, options = {}) =>
  withPage(browser, server.url(), async page => {
    await page.exposeFunction('collectGarbage', () => page.requestGC());
    return page.evaluate(
      async ({program, options}) => {
        const session = (await import('/gpulap/index.js')).watch(options);
        const known = await import('/known.js');
        const device = await (await navigator.gpu.requestAdapter()).requestDevice();
        const kept = await known[program](device, () => session.profilers[0].endFrame());
        return {
          ...(await session.summary()),
          recording: await (await session.recording()).text(),
          code: known.CODE,
          kept: Boolean(kept)
        };
      },
      {program, options}
    );
  });

function assertHas(actual, expected) {
  const keys = Object.keys(expected);
  assert.deepEqual(Object.fromEntries(keys.map(key => [key, actual[key]])), expected);
}

const stagesOf = ({pipelines}) =>
  pipelines.map(({stages}) =>
    stages.map(stage => [stage.type, stage.entry_point, stage.overrides].join(' ').trim())
  );

test("a compute pass's pipelines, source, workgroups, invocations and bound bytes", async () => {
  const summary = await run('compute');
  const sized = scopeNamed(summary, 'sized');
  assertHas(sized.work, {
    dispatches: 2,
    workgroups: 2 * 3 * 4 + 5,
    invocations: 29 * 16 * 2,
    workgroup_size: [16, 2, 1],
    buffer_bytes: 2 * (4096 + 512),
    texture_bytes: 2 * 4 * (8 * 8 + 4 * 4),
    draws: 0
  });
  assert.deepEqual(stagesOf(sized), [['compute wide WIDTH=16']]);
  assert.deepEqual(
    summary.shaders.map(({id, source}) => [id, source]),
    [[sized.shaders[0], summary.code]]
  );
  const both = scopeNamed(summary, 'two kernels');
  assertHas(both.work, {workgroups: 2, invocations: 32 + 7, workgroup_size: null});
  assert.deepEqual(stagesOf(both), [['compute wide WIDTH=16'], ['compute narrow']]);
  assertHas(scopeNamed(summary, 'indirect').work, {
    dispatches: 2,
    indirect_calls: 1,
    workgroups: null,
    invocations: null
  });
});

test('each dispatch has its own amounts, at that detail', async () => {
  const {scopes} = await run('compute', {detail: 'dispatches'});
  const workOf = grid => scopes.find(({name}) => name.endsWith(grid)).work;
  assertHas(workOf('2x3x4'), {workgroups: 24, invocations: 24 * 32, buffer_bytes: 4096 + 512});
  assertHas(workOf('5x1x1'), {workgroups: 5, invocations: 5 * 32});
});

test('source can be left out, and its hash stays', async () => {
  const [whole, bare] = [await run('compute'), await run('compute', {source: false})];
  assert.deepEqual(
    bare.shaders.map(({id, source}) => [id, source]),
    [[whole.shaders[0].id, null]]
  );
  assert.match(whole.recording, /workgroup_size\(WIDTH/);
  assert.doesNotMatch(bare.recording, /workgroup_size\(WIDTH/);
});

test("a render pass's draws, triangles, bundles, attachments and bound bytes", async () => {
  const summary = await run('render');
  const scene = scopeNamed(summary, 'scene');
  assertHas(scene.work, {
    draws: 4,
    vertices: 7 * 2 + 6 + 5 * 3 + 4,
    instances: 2 + 1 + 3 + 1,
    triangles: 2 * 2 + 2 + 3 * 3,
    pixels: 32 * 16,
    // Two places in the uniforms, a part of the vertices, and all the indices.
    buffer_bytes: 2 * 64 + 96 + 12,
    texture_bytes: 0,
    attachments: [
      {type: 'color', format: 'rgba8unorm', width: 32, height: 16, layers: 1, samples: 4},
      {type: 'depth', format: 'depth16unorm', width: 32, height: 16, layers: 1, samples: 4}
    ]
  });
  assert.deepEqual(
    stagesOf(scene),
    Array(3).fill(['vertex place', 'fragment paint']),
    'a list, a strip and lines'
  );
  assertHas(scopeNamed(summary, 'bundled').work, {
    draws: 3,
    vertices: 3 * 18,
    instances: 3 * 2,
    triangles: 3 * 6,
    buffer_bytes: 64
  });
  assertHas(scopeNamed(summary, 'indirect').work, {
    draws: 2,
    indirect_calls: 1,
    vertices: null,
    instances: null,
    triangles: null
  });
  assertHas(scopeNamed(summary, 'restarts').work, {vertices: 6, triangles: null});
  assertHas(scopeNamed(summary, 'second mip').work, {draws: 0, pixels: 10 * 3});
});

test('passes that are open at once keep their own amounts', async () => {
  const summary = await run('interleave');
  for (const number of [1, 2, 3, 4, 5, 6])
    assertHas(scopeNamed(summary, `pass ${'abcdef'[number - 1]}`).work, {
      draws: 2,
      triangles: 2 * number,
      buffer_bytes: 64 + 16 * number
    });
});

for (const options of [{}, {every: 8}])
  test(`memory by label, with what was dropped apart: ${JSON.stringify(options)}`, async () => {
    const summary = await run('allocate', options);
    const {labels, ...totals} = summary.memory;
    const texels = 4 * (64 * 64 + 32 * 32) * 3;
    assert.deepEqual(
      Object.fromEntries(
        labels
          .filter(({peak_bytes: peak}) => peak > 0)
          .map(use => [`${use.kind} ${use.label}`, [use.live_bytes, use.dropped_bytes]])
      ),
      {
        'textures atlas': [texels, 0],
        'buffers named later': [256, 0],
        'buffers leak': [60 * 2 ** 20, 0],
        'buffers forgotten': [0, 1000],
        'buffers only bound': [2048, 0],
        'buffers scratch': [0, 0]
      }
    );
    const bytes = texels + 256 + 60 * 2 ** 20 + 1000 + 2048;
    assertHas(totals, {bytes, dropped_bytes: 1000, peak_bytes: bytes + 4096});
    assertHas(totals.created_per_frame, {buffers: 2, textures: 0, pipelines: 0});
    assert.match(JSON.stringify(finding(summary, 'memory-growth')), /leak/);
  });

test('a buffer that the browser refuses is not counted as held', async () => {
  assert.equal((await run('overreach')).memory, null);
});

test('a device that was in use before it was timed has no figure for its memory', async () => {
  const memory = await withPage(browser, server.url(), page =>
    page.evaluate(async () => {
      const [{attach}, work] = [await import('/gpulap/index.js'), await import('/work.js')];
      const device = await work.requestDevice();
      const kernel = work.makeKernel(device);
      const lap = await attach(device);
      kernel.run({label: 'early'});
      await lap.done();
      const {memory, scopes} = await lap.summary();
      const {workgroups, invocations, ...rest} = scopes.find(({name}) => name === 'early').work;
      return [memory, workgroups, invocations, rest.buffer_bytes];
    })
  );
  assert.deepEqual(memory, [null, 64, null, null]);
});
