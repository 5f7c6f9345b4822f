// Scripts in Node.js and Deno, with the package as a user gets it.
import assert from 'node:assert/strict';
import {once} from 'node:events';
import {existsSync, readFileSync, rmSync} from 'node:fs';
import {test} from 'node:test';
import {fileURLToPath} from 'node:url';
import {block} from '../../tests/manual.js';
import {finding, nativeReport, scopeNamed} from './harness.js';
import {COMMAND, inProject, installRuntimes, start, writeFiles} from './project.js';

Object.assign(process.env, installRuntimes());

const OPEN = `import process from 'node:process';
  import {open} from './work.mjs';
  const work = await open();`;
const RUNTIMES = {'Node.js': ['node'], Deno: ['deno', 'run']};

const reportOf = name => JSON.parse(nativeReport(readFileSync(inProject(name)), '--json'));
const callsOf = ({scopes}) =>
  scopes.filter(({kind}) => kind === 'compute').map(({name, gpu}) => `${name} ${gpu?.count}`);

function record(command, flags = []) {
  rmSync(inProject('gpulap.json'), {force: true});
  const running = start(COMMAND, ['record', ...flags, '--', ...command]);
  const summary = () => (existsSync(inProject('gpulap.json')) ? reportOf('gpulap.json') : undefined);
  return Object.assign(
    running.then(ended => ({...ended, summary: summary()})),
    {child: running.child}
  );
}

function recordCode(runtime, code, flags) {
  writeFiles({'app.mjs': `${OPEN}\n${code}`});
  return record([...runtime, 'app.mjs'], flags);
}

for (const [name, runtime] of Object.entries(RUNTIMES)) {
  test(`${name}: a script is unchanged, has its own labels, and is seen to wait`, async () => {
    const {status, stdout, stderr, summary} = await recordCode(
      runtime,
      `const {device} = work;
       device.pushErrorScope('validation');
       console.log(await device.popErrorScope(), device.features.has('timestamp-query'));
       device.createBuffer({size: 4, usage: 0});
       console.log(await work.read(20));
       console.error('from the script');`
    );
    const bare = await start(runtime[0], [...runtime.slice(1), 'app.mjs']);
    assert.deepEqual([status, stdout], [0, bare.stdout]);
    assert.match(stderr, /^from the script$[^]*^heavy +compute/m);
    assert.deepEqual(callsOf(summary).sort(), ['heavy 20', 'light 20']);
    const {program, host, complete, frames, errors} = summary;
    assert.deepEqual(
      [program, host, complete, frames.seen, frames.rule, errors.validation],
      ['app.mjs', 'javascript', true, 20, 'readback', 1]
    );
    assert.ok(scopeNamed(summary, 'heavy').gpu.min_ns > scopeNamed(summary, 'light').gpu.min_ns);
    assert.notEqual(summary.device.resolution_ns, 65_536);
    for (const id of ['software-device', 'blocking-wait']) assert.ok(finding(summary, id), id);
    assert.equal(scopeNamed(summary, 'mapAsync').calls, 20);
    assert.doesNotMatch(stderr, /gpulap_/);
  });

  test(`${name}: what was recorded is kept, however the script ends`, async () => {
    const exit = '(globalThis.Deno ?? process).exit(7)';
    for (const [ending, expected] of [[`await work.read(1); ${exit};`, 7], ['await work.wait(1); throw new Error("boom");', 1]]) {
      const {status, summary} = await recordCode(runtime, ending);
      assert.deepEqual([status, callsOf(summary).sort()], [expected, ['heavy 1', 'light 1']]);
    }
    // It never gives way again, so no timer or handler of gpulap's could run.
    const stuck = recordCode(
      runtime,
      `await work.wait(3);
       await new Promise(resolve => setTimeout(resolve));
       console.log('stuck');
       Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`
    );
    await once(stuck.child.stdout, 'data');
    stuck.child.kill('SIGINT');
    const {status, summary} = await stuck;
    assert.ok(status === 'SIGINT' || status === 130, status);
    assert.deepEqual([summary.complete, summary.frames.timed], [false, 3]);
  });

  test(`${name}: a device that is destroyed with work in flight harms nothing`, async () => {
    const {status} = await recordCode(runtime, 'work.submit(); await 0; work.device.destroy();');
    assert.equal(status, 0);
  });

  test(`${name}: one import times a script, which saves files and then ends`, async () => {
    const [first, last] = [block('scripts.js.1'), block('scripts.js.2')];
    const save = "await gpulap.save('run.html');";
    writeFiles({'own.mjs': `${first}${OPEN} await work.wait(4); ${last}${save}`});
    const permissions = name === 'Deno' ? ['--allow-write'] : [];
    const {status, stdout, stderr} = await start(runtime[0], [...runtime.slice(1), ...permissions, 'own.mjs']);
    assert.equal(status, 0, stderr);
    assert.match(stdout, /^own.mjs on llvmpipe.*\n4 frames, 4 timed/);
    assert.deepEqual(callsOf(reportOf('run.json')).sort(), ['heavy 4', 'light 4']);
    assert.match(readFileSync(inProject('run.html'), 'utf8'), /^<!doctype html>/);
    assert.equal(stderr.match(/holds shader source/g).length, 1);
  });
}

test('a loop that awaits the device is not told that the CPU is the limit', async () => {
  // Deno's waits take 10 ms however light the work, so the GPU is mostly idle.
  const {summary} = await recordCode(RUNTIMES.Deno, 'await work.wait(15, 1);');
  assert.equal(finding(summary, 'cpu-bound'), undefined);
  assert.ok(finding(summary, 'blocking-wait'));
});

test("Deno's ticks are not taken for nanoseconds on a GPU", async () => {
  // It poses as a GPU whose tick is 50 ns.
  writeFiles({
    'slow-clock.mjs': `
      Object.defineProperty(GPUAdapterInfo.prototype, 'description', {value: 'A GPU'});
      const {getMappedRange} = GPUBuffer.prototype;
      GPUBuffer.prototype.getMappedRange = function (...args) {
        const bytes = getMappedRange.apply(this, args);
        return this.label === 'gpulap' ? new BigUint64Array(bytes).map(ns => ns / 50n).buffer : bytes;
      };
      ${OPEN} await work.wait(6);`
  });
  const {summary} = await record(['deno', 'slow-clock.mjs']);
  // 4,096 invocations of 400 steps take no CPU under 0.3 ms.
  assert.ok(!(scopeNamed(summary, 'heavy').gpu?.min_ns < 300_000));
});

test('a script that makes its own animation frames is asked for no more', async () => {
  writeFiles({
    'ticks.mjs': `import {open} from './work.mjs';
      let ticks = 0;
      globalThis.requestAnimationFrame = callback => (ticks++, setTimeout(callback));
      const work = await open();
      for (let frame = 0; frame < 3; frame++)
        await new Promise(resolve => requestAnimationFrame(() => resolve(work.submit())));
      await work.device.queue.onSubmittedWorkDone();
      process.on('exit', () => console.log(ticks));`
  });
  const {stdout, summary} = await record(['node', 'ticks.mjs']);
  assert.deepEqual([stdout, callsOf(summary).sort()], ['3\n', ['heavy 3', 'light 3']]);
});

test('CommonJS, with no source, beside a copy of webgpu that was loaded first', async () => {
  writeFiles({
    'late.cjs': `import('webgpu').then(async () => {
      const session = require('gpulap').watch({source: false});
      await (await require('./work.cjs').open()).wait(2);
      await session.save('late.json');
    });`
  });
  const {status, stderr} = await start('node', ['late.cjs']);
  assert.equal(status, 0, stderr);
  assert.equal(reportOf('late.json').frames.seen, 2);
  assert.doesNotMatch(readFileSync(inProject('late.json'), 'utf8') + stderr, /1664525u|holds shader/);
});

test('npm run, tsx, child processes, worker threads and attach are all followed', async () => {
  const tsx = fileURLToPath(new URL('../../node_modules/tsx/dist/cli.mjs', import.meta.url));
  writeFiles({
    'package.json': JSON.stringify({type: 'module', scripts: {all: `node "${tsx}" all.ts`}}),
    'thread.mjs': `${OPEN} await work.wait(1);`,
    'child.mjs': `import {attach} from 'gpulap'; ${OPEN}
      (await attach(work.device)).count('attached');
      await work.wait(2);`,
    'all.ts': `import {execFileSync} from 'node:child_process';
      import {Worker} from 'node:worker_threads';
      execFileSync(process.execPath as string, ['child.mjs']);
      new Worker('./thread.mjs');`
  });
  const {status, stderr, summary} = await record(['npm', 'run', '--silent', 'all']);
  assert.equal(status, 0, stderr);
  assert.deepEqual(
    summary.parts.map(({program, complete, frames}) => [program, complete, frames.timed]).sort(),
    [['child.mjs', true, 2], ['thread.mjs', true, 1]]
  );
  assert.ok(summary.counters.some(({name}) => name === 'attached'));
});

test("Deno's permissions are neither narrowed nor widened", async () => {
  writeFiles({
    'allowed.mjs': `${OPEN} await work.wait(1);
      const may = permission => Deno.permissions.querySync(permission).state === 'granted';
      console.log(may({name: 'write', path: 'out'}), may({name: 'write'}), may({name: 'env'}));`
  });
  for (const [before, after, allowed] of [
    [['--allow-write=out', '--seed', '1', '-RE'], ['-A'], 'true false true\n'],
    [['-A'], [], 'true true true\n']
  ]) {
    const {stdout, summary} = await record(['deno', 'run', ...before, 'allowed.mjs', ...after]);
    assert.deepEqual([stdout, summary.frames.timed], [allowed, 1]);
  }
});

test('a command that cannot be timed is told why', async () => {
  writeFiles({'deno.json': '{"tasks": {"app": "deno run app.mjs"}}', 'app.mjs': OPEN});
  const task = await record(['deno', 'task', 'app']);
  rmSync(inProject('deno.json'));
  assert.match(task.stderr, /needs --allow-env=GPULAP_SCRIPT/);
  assert.equal(task.summary, undefined);
  const missing = await record(['no-such-program', 'app.mjs']);
  assert.equal(missing.status, 127);
  assert.match(missing.stderr, /no such program/);
});
