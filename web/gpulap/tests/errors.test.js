// A page's own errors: they are recorded, and it still gets each one.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {after, test} from 'node:test';
import {finding, launchPrecise, serve, withPage} from './harness.js';

const [server, browser] = [await serve(), await launchPrecise()];
const folder = mkdtempSync(path.join(tmpdir(), 'gpulap-errors-'));
after(() => (server.close(), rmSync(folder, {recursive: true}), browser.close()));

const AUTO = ['/gpulap/auto.js'];
const inPage = (scripts, use) => withPage(browser, server.url(scripts), use, /While |Invalid/);

test("each kind of error is counted, and reaches the page's scopes, handler and console", async () => {
  const run = async (page, warnings) => {
    const seen = await page.evaluate(async () => {
      const {makeKernel, requestDevice} = await import('/work.js');
      const device = await requestDevice();
      const uncaptured = new Promise(
        resolve => (device.onuncapturederror = ({error}) => resolve(error))
      );
      const inScope = (filter, call) => (
        device.pushErrorScope(filter),
        call(),
        device.popErrorScope()
      );
      const mistake = label => device.createBuffer({label, size: 4, usage: 0});
      const module = device.createShaderModule({code: ''});
      const errors = [
        await inScope('validation', () => makeKernel(device).run()),
        await inScope('validation', () => mistake('caught')),
        await (mistake('uncaught'),
        device.queue.submit([]),
        device.queue.onSubmittedWorkDone(),
        uncaptured),
        await device
          .createComputePipelineAsync({layout: 'auto', compute: {module}})
          .catch(error => error),
        await device.popErrorScope().catch(error => error)
      ];
      await device.queue.onSubmittedWorkDone();
      return {
        errors: errors.map(error => error?.message),
        summary: await globalThis.gpulap?.summary()
      };
    });
    for (let tries = 0; !warnings.join().includes('uncaught'); tries++) {
      assert.ok(tries < 1000, 'the console got no warning');
      await page.waitForTimeout(20);
    }
    return seen;
  };
  const [expected, {errors, summary}] = [await inPage([], run), await inPage(AUTO, run)];
  assert.deepEqual(errors, expected.errors);
  assert.deepEqual([summary.errors.validation, summary.errors.out_of_memory], [3, 0]);
  assert.equal(summary.findings[0].id, 'validation-error');
  assert.equal(summary.errors.first, errors[1].split('\n')[0]);
});

test('a page whose heavy work is rejected is not faster, and passes no gate', async () => {
  const recordRun = async (name, broken) => {
    const {recording, summary} = await inPage(AUTO, page =>
      page.evaluate(async broken => {
        const {makeKernel, requestDevice} = await import('/work.js');
        const device = await requestDevice();
        const [heavy, light] = [makeKernel(device, {rounds: 500}), makeKernel(device)];
        const usage = broken ? GPUBufferUsage.UNIFORM : GPUBufferUsage.STORAGE;
        const binding = device.createBindGroup({
          layout: heavy.pipeline.getBindGroupLayout(0),
          entries: [{binding: 0, resource: {buffer: device.createBuffer({size: 16384, usage})}}]
        });
        for (let frame = 0; frame < 20; frame++) {
          const encoder = device.createCommandEncoder();
          const pass = encoder.beginComputePass({label: 'heavy'});
          pass.setPipeline(heavy.pipeline);
          pass.setBindGroup(0, binding, [0]);
          pass.dispatchWorkgroups(64);
          pass.end();
          device.queue.submit([encoder.finish()]);
          light.run({label: 'light'}, 1);
          await device.queue.onSubmittedWorkDone();
        }
        const {gpulap} = globalThis;
        await gpulap.detach();
        return {
          recording: await (await gpulap.recording()).text(),
          summary: await gpulap.summary()
        };
      }, broken)
    );
    assert.equal(Boolean(finding(summary, 'validation-error')), broken);
    writeFileSync(path.join(folder, name), recording);
  };
  await recordRun('old.json', false);
  await recordRun('new.json', true);
  for (const gate of [
    ['--fail-above', '5%'],
    ['--fail-on-more', 'all']
  ]) {
    const args = ['compare', ...gate, 'old.json', 'new.json'];
    const {status, stdout, stderr} = spawnSync(process.env.GPULAP, args, {
      cwd: folder,
      encoding: 'utf8'
    });
    assert.ok([3, 4].includes(status), stdout + stderr);
    assert.match(stdout + stderr, /Binding usage/);
    assert.doesNotMatch(stdout, /got faster| {2}faster/);
  }
});
