// The C library in Chromium, through tests/emscripten/program_web.c.
/* global c, until, runFrames, finish */
import assert from 'node:assert/strict';
import {readFile} from 'node:fs/promises';
import {after, test} from 'node:test';
import {launchCoarse, launchPrecise, scopeNamed, withPage} from '../../gpulap/tests/harness.js';
import {block} from '../manual.js';
import {hideTimestamps, reportOf, serveBuilt} from './common.js';

// As in the public headers.
const [OK, DEVICE_LOST, WOULD_BLOCK] = [0, 6, 14];
const [PENDING, DONE, LOST, , NOT_WAITED_FOR] = [0, 1, 2, 3, 4];
const [SPANS, LAPS, FRAME, FENCE, DISPATCHES] = [0, 1, 2, 3, 4];
const FRAMES = 12;

const server = await serveBuilt('tests/emscripten');
const precise = await launchPrecise();
after(() => (server.close(), precise.close()));

async function startProgram(wouldBlock) {
  window.c = await (await import('/program.js')).default();
  window.until = async condition => {
    while (!condition()) await new Promise(resolve => setTimeout(resolve, 1));
  };
  window.runFrames = async (profiler, count, afterEach) => {
    const completion = c._gpulap_profiler_completion(profiler);
    for (let frame = 0; frame < count; frame++) {
      c._submit_frame(profiler);
      const ticket = c._gpulap_take_ticket(completion);
      c._gpulap_end_frame(profiler);
      afterEach?.();
      await until(() => c._gpulap_test(completion, ticket));
    }
  };
  window.finish = async profiler => {
    await until(() => c._gpulap_flush(profiler, 0n) !== wouldBlock);
    const inspected = c._inspected_runs(profiler);
    const status = c._gpulap_destroy(profiler, 0n);
    return {status, inspected, recording: c.FS.readFile('/gpulap.json', {encoding: 'utf8'})};
  };
  await until(c._is_open);
  if (c._build_graph()) throw new Error('the graph was refused');
}

/** Runs `steps` in a page with the program, and adds the report of any recording that it returns. */
function run(steps, argument, {browser = precise, first} = {}) {
  return withPage(browser, server.url, async page => {
    if (first) await page.evaluate(first);
    await page.evaluate(startProgram, WOULD_BLOCK);
    const result = await page.evaluate(steps, argument);
    assert.equal(await page.evaluate(() => c._webgpu_errors()), 0);
    return result.recording ? {...result, report: reportOf(result.recording)} : result;
  });
}

async function profileFrames([detail, frames, overhead = 0]) {
  const profiler = c._profile(detail, overhead, false);
  await runFrames(profiler, frames);
  return finish(profiler);
}

function assertTimedByPass({status, report, inspected}) {
  assert.equal(status, OK);
  assert.equal(report.complete, true);
  assert.equal(report.source, 'timestamps');
  assert.equal(report.frames.timed, FRAMES);
  assert.equal(inspected, FRAMES);
  assert.equal(report.graphs[0].id, 'main');
  assert.equal(scopeNamed(report, 'heavy').gpu.count, FRAMES);
  assert.ok(scopeNamed(report, 'heavy').gpu.p50_ns > scopeNamed(report, 'light').gpu.p50_ns);
}

test('a graph is timed, inspected and recorded', async () => {
  const result = await run(profileFrames, [SPANS, FRAMES]);
  assertTimedByPass(result);
  assert.ok(result.report.parts[0].device.resolution_ns < 65536);
});

test('rounded stamps are timed, and their step is found', async () => {
  const browser = await launchCoarse();
  const result = await run(profileFrames, [SPANS, FRAMES], {browser}).finally(() => browser.close());
  assertTimedByPass(result);
  assert.equal(result.report.parts[0].device.resolution_ns, 65536);
});

test('details that would leave out a stamp become spans', async () => {
  for (const detail of [LAPS, FRAME]) {
    const result = await run(profileFrames, [detail, FRAMES]);
    assertTimedByPass(result);
    assert.equal(result.report.parts[0].fallback, 'no-laps');
  }
  const {report} = await run(profileFrames, [SPANS, FRAMES, 1e-6]);
  assert.equal(report.parts[0].detail, 'spans');
});

test('without timestamps, fences give an upper bound', async () => {
  const {status, report} = await run(profileFrames, [SPANS, FRAMES], {first: hideTimestamps});
  assert.equal(status, OK);
  assert.equal(report.source, 'fence');
  assert.equal(report.parts[0].fallback, 'no-timestamps');
  assert.equal(report.frames.timed, FRAMES);
  assert.equal(scopeNamed(report, 'heavy').gpu, null);
  const {gpu} = report.scopes.find(scope => scope.kind === 'submit');
  assert.equal(gpu.p50_low_ns, 0);
  assert.ok(gpu.p50_high_ns > 0);
});

function refuseQuerySets() {
  const create = GPUDevice.prototype.createQuerySet;
  GPUDevice.prototype.createQuerySet = function (descriptor) {
    return create.call(this, {...descriptor, count: 1e6});
  };
}

test('a refused query set gives fences, and gets no commands rejected', async () => {
  const {report} = await run(profileFrames, [SPANS, FRAMES], {first: refuseQuerySets});
  assert.equal(report.parts[0].fallback, 'no-slots');
  assert.equal(report.frames.timed, FRAMES);
});

test('a pass is split to time its dispatches', async () => {
  const {report} = await run(detail => {
    const profiler = c._profile(detail, 0, false);
    c._submit_shared_pass(profiler);
    c._gpulap_end_frame(profiler);
    return finish(profiler);
  }, DISPATCHES);
  for (const name of ['both', 'stir 1x1x1', 'stir 2x1x1']) assert.equal(scopeNamed(report, name).gpu.count, 1);
});

test('an encoder is told from a command buffer of the same number', async () => {
  const {report} = await run(() => {
    const profiler = c._profile(0, 0, false);
    c._submit_two_encoders(profiler);
    c._gpulap_end_frame(profiler);
    return finish(profiler);
  });
  assert.equal(scopeNamed(report, 'heavy').gpu.count, 1);
});

test('work after a loss is lost, and what came before is kept', async () => {
  for (const detail of [SPANS, FENCE]) {
    const {status, report, work, compiled} = await run(async detail => {
      const profiler = c._profile(detail, 0, false);
      const completion = c._gpulap_profiler_completion(profiler);
      await runFrames(profiler, 3);
      await until(() => !c._gpulap_flush(profiler, 0n));
      c._destroy_device();
      await runFrames(profiler, 1);
      const work = [c._gpulap_test(completion, c._gpulap_take_ticket(completion)), c._gpulap_queue_state(completion)];
      return {work, compiled: c._build_graph(), ...(await finish(profiler))};
    }, detail);
    assert.deepEqual([status, compiled], [DEVICE_LOST, DEVICE_LOST]);
    assert.deepEqual(work, [LOST, LOST]);
    assert.deepEqual([report.frames.seen, report.frames.timed], [4, 3]);
    assert.equal(report.parts[0].device.lost, true);
  }
});

for (const [notice, name] of ['work-done', 'readback'].entries()) {
  test(`completion by ${name} is never early`, async () => {
    const states = await run(async notice => {
      const completion = c._watch_queue(notice);
      const isEmpty = () => c._gpulap_queue_state(completion);
      await until(isEmpty);
      // Neither a ticket nor gpulap's own submit tells of this work.
      c._submit_frame(0);
      const queue = isEmpty();
      const ticket = c._gpulap_take_ticket(completion);
      c._listen_for(completion, ticket);
      const before = [queue, c._gpulap_test(completion, ticket), c._gpulap_wait(completion, ticket, 10n ** 9n)];
      await until(isEmpty);
      await until(() => c._gpulap_in_flight(completion) === 0n);
      const after = [c._what_was_heard(), c._gpulap_wait(completion, ticket, 10n ** 9n)];
      c._destroy_device();
      const late = c._gpulap_take_ticket(completion);
      await until(() => c._gpulap_test(completion, late));
      return {before, after, late: c._gpulap_test(completion, late)};
    }, notice);
    assert.deepEqual(states, {before: [PENDING, PENDING, NOT_WAITED_FOR], after: [DONE, DONE], late: LOST});
  });
}

test('what would block is refused', async () => {
  const {statuses, report} = await run(() => {
    const statuses = [c._profile(3, 0, true) || c._last_status(), c._make_pace(0, 30) || c._last_status()];
    const profiler = c._profile(0, 0, false);
    statuses.push(c._run_pacer(profiler));
    c._submit_frame(profiler);
    c._gpulap_end_frame(profiler);
    statuses.push(c._gpulap_flush(profiler, 10n ** 12n), c._gpulap_destroy(profiler, 10n ** 12n));
    return {statuses, recording: c.FS.readFile('/gpulap.json', {encoding: 'utf8'})};
  });
  assert.deepEqual(statuses, Array(5).fill(WOULD_BLOCK));
  assert.deepEqual([report.complete, report.frames.seen, report.frames.timed], [true, 1, 0]);
});

test('a pace counts frames', async () => {
  const {paced} = await run(async frames => {
    const profiler = c._profile(0, 0, false);
    const pace = c._make_pace(profiler, 0);
    await runFrames(profiler, frames, () => c._gpulap_pace_after(pace, -1n));
    c._gpulap_pace_finish(pace, true);
    return {paced: c._frames_paced()};
  }, FRAMES);
  assert.equal(paced, FRAMES);
});

test('a recording is ended and saved as the manual shows', () =>
  withPage(precise, server.url, async page => {
    await page.evaluate(startProgram, WOULD_BLOCK);
    await page.evaluate(async frames => {
      const profiler = c._profile(0, 0, false);
      await runFrames(profiler, frames);
      await until(() => {
        c._stop_as_the_manual_does(profiler);
        return c.FS.readFile('/gpulap.json', {encoding: 'utf8'}).includes('gpulap_end');
      });
      window.Module = c;
    }, FRAMES);
    const code = block('emscripten.js.1');
    const [download] = await Promise.all([page.waitForEvent('download'), page.evaluate(code)]);
    const report = reportOf(await readFile(await download.path(), 'utf8'));
    assert.deepEqual([report.complete, report.frames.timed], [true, FRAMES]);
  }));
