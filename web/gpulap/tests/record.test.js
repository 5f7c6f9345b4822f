// The installed package's imports, and its gpulap record.
import assert from 'node:assert/strict';
import {execFile, execFileSync} from 'node:child_process';
import {existsSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {after, test} from 'node:test';
import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath, pathToFileURL} from 'node:url';
import {buildSync} from 'esbuild';
import {block} from '../../tests/manual.js';
import {
  finding,
  launchPrecise,
  loadedSizes,
  nativeReport,
  passNames,
  scopeNamed,
  serve,
  withPage
} from './harness.js';
import {COMMAND, inProject, project, QUIET, start} from './project.js';

const modules = fileURLToPath(new URL('../../node_modules', import.meta.url));
const [server, browser] = [await serve({project}), await launchPrecise()];
after(() => (server.close(), browser.close()));

const record = (...args) => start(COMMAND, ['record', ...QUIET, ...args]);
const reportOf = name => JSON.parse(nativeReport(readFileSync(inProject(name)), '--json'));

function script(name, body) {
  writeFileSync(inProject(name), `export default async page => {${body}}`);
  return `--script=${name}`;
}

const SPUN = 'await page.waitForFunction(() => globalThis.spin?.frames >= 5);';

for (const [file, result] of Object.entries({
  'bench.js': /\d ± [\d.]+\tstats-gl: last GPU time [\d.]+ ms/,
  'bench-memory.js': /\d\.\d\tafter 100 frames with new shaders/,
  'bench-live.js': /longest \d+\.\d ms, .* ms a frame\texpanded display/
}))
  test(`the benchmark ${file} runs`, async () => {
    const bench = fileURLToPath(new URL(file, import.meta.url));
    const {status, stdout, stderr} = await start(process.execPath, [bench], {BENCH_TRIAL: '1'});
    assert.equal(status, 0, stderr);
    assert.match(stdout, result);
  });

test('record renames labels in the recording', async () => {
  const args = ['-o', 'renamed.json', '--frames=3', '--rename', 'sp*=turn $1'];
  const {status, stderr} = await record(...args, server.url(['/spin.js']));
  assert.equal(status, 0, stderr);
  assert.ok(scopeNamed(reportOf('renamed.json'), 'turn in').calls > 0);
});

test('the import loads at most 50 kB', () => assert.ok(loadedSizes().first <= 50_000));

/** Bundles a module of the project, and gives its address. */
function bundled(name, code) {
  writeFileSync(inProject(name), code);
  const options = {outdir: 'out', bundle: true, splitting: true, format: 'esm'};
  buildSync({...options, absWorkingDir: project, entryPoints: [name], external: ['/work.js']});
  return `/project/out/${name}`;
}

test("the manual's import, and its call with options, time a page", async () => {
  const cases = [
    [bundled('auto.js', block('browser.js.1')), undefined],
    [bundled('watch.js', `${block('browser.js.2')} globalThis.gpulap = session;`), 'overhead']
  ];
  for (const [module, expected] of cases)
    await withPage(browser, server.url([module, '/spin.js']), async page => {
      await page.waitForFunction(() => globalThis.spin?.frames >= 12);
      const summary = await page.evaluate(() => globalThis.gpulap.summary());
      assert.ok(scopeNamed(summary, 'spin').gpu.count > 0);
      assert.equal(finding(summary, 'overhead')?.id, expected);
    });
});

test("the manual's example times one device", () => {
  const module = bundled(
    'attach.js',
    `import {makeKernel} from '/work.js';
    const simulate = encoder => makeKernel(device).encode(encoder), count = 500;
    ${block('browser.js.3')}
    export const summary = await lap.summary();`
  );
  return withPage(browser, server.url(), async page => {
    const summary = await page.evaluate(async module => (await import(module)).summary, module);
    assert.equal(scopeNamed(summary, 'physics').gpu.count, 1);
    assert.equal(summary.counters.find(({name}) => name === 'particles').total, 500);
  });
});

test("the manual's script starts a page that waits for its button", async () => {
  writeFileSync(inProject('start.js'), block('npm.js.1'));
  writeFileSync(
    inProject('button.html'),
    // The click returns only once the work is submitted, however loaded the machine.
    `<script type="module">
      import {makeKernel, requestDevice} from '/work.js';
      const kernel = makeKernel(await requestDevice());
      const button = document.body.appendChild(document.createElement('button'));
      button.textContent = 'Start';
      button.onclick = () => kernel.run({label: 'started'});
    </script><body>`
  );
  const url = `${server.origin}/project/button.html`;
  const {status, stderr} = await record('-o', 'started.json', '--script', 'start.js', url);
  assert.equal(status, 0, stderr);
  assert.deepEqual(passNames(reportOf('started.json')), ['started']);
});

test('a bundled page gets live panels from one import', async () => {
  const module = bundled('live.js', "import 'gpulap/live';");
  await withPage(browser, server.url([module, '/spin.js']), async page => {
    await page.getByRole('button', {name: 'Expand'}).click();
    const timed = () =>
      page.locator('gpulap-panels').evaluate(panels => panels.data?.frames.timed ?? 0);
    while ((await timed()) < 5) await sleep(100);
    await page.evaluate(() => (globalThis.spin.name = 'renamed <b>'));
    await page.getByRole('tab', {name: 'GPU Graph'}).click();
    await page.getByText('renamed <b>').filter({visible: true}).first().waitFor();
    assert.match(
      await page.evaluate(async () => (await globalThis.gpulap.html()).text()),
      /^<!doctype html>/
    );
    await page.evaluate(() => globalThis.gpulap.detach());
    assert.equal(await page.locator('gpulap-panels').count(), 0);
  });
});

test('its types check a program, and catch a mistake', () => {
  writeFileSync(
    inProject('typed.ts'),
    `import {attach, watch, type Summary} from 'gpulap';
    import {session} from 'gpulap/auto';
    declare const device: GPUDevice;
    export const outcome: 'done' | 'lost' = await (await attach(device, {detail: 'laps'})).done();
    export const summary: Summary = await session.summary();
    export const table: string = await gpulap.table();
    // @ts-expect-error
    watch({detail: 'everything'});`
  );
  const options = '--noEmit --strict --module nodenext --target es2022'.split(' ');
  const types = path.join(modules, '@webgpu/types/dist/index.d.ts');
  execFileSync(path.join(modules, '.bin/tsc'), [...options, types, 'typed.ts'], {
    cwd: project,
    stdio: 'inherit'
  });
});

test('npx gpulap record writes the recording and the report, past a content policy', async () => {
  const url = server.url(['/spin.js'], {policy: "default-src 'self'"});
  const {status, stderr} = await start('npx', [
    '--no',
    'gpulap',
    'record',
    ...QUIET,
    '--frames=12',
    url
  ]);
  assert.equal(status, 0, stderr);
  assert.deepEqual(stderr.match(/.* shader source/g), [
    'gpulap: the recording and its report hold shader source'
  ]);
  const summary = reportOf('gpulap.json');
  assert.deepEqual(
    [summary.complete, summary.program, scopeNamed(summary, 'spin').calls],
    [true, `${server.origin}/`, 12]
  );
  assert.ok(stderr.startsWith(nativeReport(readFileSync(inProject('gpulap.json')))), stderr);
  await withPage(browser, server.url(), async page => {
    await page.unrouteAll();
    await page.goto(pathToFileURL(inProject('gpulap.html')).href);
    assert.equal(
      await page.locator('gpulap-panels').evaluate(panels => panels.data.frames.seen),
      12
    );
  });
});

test('a script drives the page, through a reload and into a worker', async () => {
  const driver = script(
    'drive.js',
    `${SPUN}
    await page.waitForTimeout(1000);
    await page.reload();
    await page.waitForFunction(() => globalThis.spin);
    await page.evaluate(() => Object.assign(globalThis.spin, {name: 'driven', frames: 0}));
    ${SPUN}
    await page.evaluate(() => new Promise(resolve => {
      globalThis.worker = new Worker('/worker.js', {type: 'module'});
      globalThis.worker.onmessage = () => resolve();
    }));`
  );
  const {status, stderr} = await record(
    '-o',
    'driven.json',
    driver,
    '--detail=dispatches',
    server.url(['/spin.js'])
  );
  assert.equal(status, 0, stderr);
  const summary = reportOf('driven.json');
  assert.equal(summary.parts.length, 3);
  assert.doesNotMatch(stderr, /tab was hidden/);
  assert.deepEqual([...new Set(passNames(summary))].sort(), ['crunch', 'driven', 'spin']);
  assert.equal(summary.parts[scopeNamed(summary, 'crunch').part].frames.seen, 10);
  assert.ok(
    scopeNamed(summary, 'stir 64x1x1').gpu.count > 0 && existsSync(inProject('driven.html'))
  );
});

test('a worker that is ended at once, and a page that is left, keep the frames that they finished', async () => {
  const job = "import {runJob} from '/job.js'; await runJob();";
  writeFileSync(inProject('ended.js'), `${job} postMessage(0);`);
  writeFileSync(
    inProject('closing.js'),
    `${job} new BroadcastChannel('end').postMessage(0); close();`
  );
  const driver = script(
    'leave.js',
    `await page.evaluate(async () => {
      const ended = new Worker('/project/ended.js', {type: 'module'});
      await new Promise(resolve => (ended.onmessage = () => resolve(ended.terminate())));
      new Worker('/project/closing.js', {type: 'module'});
      await new Promise(resolve => (new BroadcastChannel('end').onmessage = resolve));
    });
    const left = page.waitForURL(/left/);
    await page.evaluate(() => void import('/job.js').then(({runJob}) => runJob()).then(() => (location.search = 'left')));
    await left;`
  );
  const {status, stderr} = await record('-o', 'left.json', driver, server.url());
  assert.equal(status, 0, stderr);
  assert.deepEqual(
    reportOf('left.json').parts.map(({frames}) => frames.timed),
    [10, 10, 10]
  );
});

test('no worker outruns the profiler: from a blob, in a worker or in a popup', async () => {
  const driver = script(
    'crowd.js',
    `const popup = page.waitForEvent('popup');
    await page.evaluate(() => void open(location.href));
    for (const each of [page, await popup]) await each.waitForFunction(() => globalThis.done);`
  );
  const {status, stderr} = await record('-o', 'crowd.json', driver, server.url(['/crowd.js']));
  assert.equal(status, 0, stderr);
  assert.deepEqual(
    reportOf('crowd.json').parts.map(({frames}) => frames.seen),
    Array(12).fill(10)
  );
});

test('shared and service workers are timed, also after a restart, and worklets still start', async () => {
  const job = "import {runJob} from '/job.js';";
  writeFileSync(
    inProject('shared.js'),
    `${job} onconnect = ({ports}) => runJob().then(() => (ports[0].postMessage(0), close()));`
  );
  writeFileSync(
    inProject('service.js'),
    `${job} oninstall = event => event.waitUntil(runJob().then(() => new BroadcastChannel('end').postMessage(0)));`
  );
  writeFileSync(inProject('empty.js'), '');
  const driver = script(
    'others.js',
    `await page.evaluate(async () => {
      const type = 'module';
      for (let round = 0; round < 3; round++) {
        await new Promise(resolve => (new SharedWorker('/project/shared.js', {type}).port.onmessage = resolve));
        await new Promise(resolve => setTimeout(resolve, 500));
      }
      const installed = new Promise(resolve => (new BroadcastChannel('end').onmessage = resolve));
      await navigator.serviceWorker.register('/project/service.js', {type});
      await installed;
      await new OfflineAudioContext(1, 128, 44100).audioWorklet.addModule('/project/empty.js');
    });`
  );
  const {status, stderr} = await record('-o', 'others.json', driver, server.url());
  assert.equal(status, 0, stderr);
  assert.deepEqual(
    reportOf('others.json').parts.map(({frames}) => frames.timed),
    [10, 10, 10, 10]
  );
});

test('a batch of frames that arrives twice is recorded once', async () => {
  const driver = script(
    'twice-driver.js',
    `await page.evaluate(async () => {
      const send = globalThis.__gpulapSend;
      const sent = new Promise(resolve => {
        globalThis.__gpulapSend = json => {
          const both = Promise.all([send(json), send(json)]);
          if (JSON.parse(json).devices[0]?.logs.length) resolve(both);
        };
      });
      await (await import('/job.js')).runJob();
      await sent;
    });`
  );
  const {status, stderr} = await record('-o', 'twice.json', driver, server.url());
  assert.equal(status, 0, stderr);
  assert.equal(reportOf('twice.json').frames.timed, 10);
});

test('--headed records in a window until Ctrl-C, and keeps what the page saves', async () => {
  const saves = ['headed.html', 'headed.json', 'gpulap.html', 'notes.txt', 'notes.txt'];
  writeFileSync(inProject('notes.txt'), 'earlier');
  writeFileSync(
    inProject('saves.js'),
    `for (const download of ${JSON.stringify(saves)}) {
      const href = URL.createObjectURL(new Blob([download]));
      Object.assign(document.createElement('a'), {href, download}).click();
    }`
  );
  const display = execFile('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp']);
  try {
    const number = await new Promise(
      (resolve, reject) => (display.stdout.once('data', resolve), display.once('error', reject))
    );
    const url = server.url(['/project/saves.js', '/spin.js']);
    const args = ['record', ...QUIET, '--headed', '-o', 'headed.json', url];
    const running = start(COMMAND, args, {DISPLAY: `:${number.trim()}`});
    const partial = inProject(`headed.json.partial-${running.child.pid}`);
    while (
      running.child.exitCode === null &&
      !(existsSync(partial) && readFileSync(partial).includes('spin'))
    )
      await sleep(100);
    running.child.kill('SIGINT');
    const {status, stderr} = await running;
    assert.equal(status, 0, stderr);
    assert.ok(reportOf('headed.json').complete);
    const kept = ['headed-2.html', 'headed-2.json', 'gpulap-2.html', 'notes-2.txt', 'notes-3.txt'];
    for (const name of kept) assert.ok(stderr.includes(`download as ${name}\n`), stderr);
    assert.deepEqual(
      [...kept, 'notes.txt'].map(name => readFileSync(inProject(name), 'utf8')),
      [...saves, 'earlier']
    );
  } finally {
    display.kill();
  }
});

test('a failure names its cause, and loses nothing', async () => {
  writeFileSync(inProject('kept.json'), 'earlier');
  const webgl = script(
    'webgl.js',
    "await page.evaluate(() => void document.createElement('canvas').getContext('webgl2'));"
  );
  const cases = [
    [1, /created a WebGL context[^]*nothing was recorded/, webgl, server.url()],
    [1, /answered with status 404/, `${server.origin}/gpulap/absent`],
    [1, /no browser at/, '--browser=absent', server.url()],
    [1, /cannot write absent\/page.html: No such file/, '--html=absent/page.html', server.url()],
    [2, /--overhead needs a percentage/, '--overhead=1', server.url()],
    [2, /--detail needs dispatches/, '--detail=all', server.url()],
    [2, /unknown option '--fast'/, '--fast', server.url()],
    [2, /neither a URL/, 'absent.html']
  ];
  for (const [expected, cause, ...args] of cases) {
    const {status, stderr} = await record('-o', 'kept.json', ...args);
    assert.match(stderr, cause);
    assert.equal(status, expected);
  }
  assert.equal(readFileSync(inProject('kept.json'), 'utf8'), 'earlier');

  const {status, stderr} = await record(
    '-o',
    'thrown.json',
    script('throws.js', `${SPUN} throw new Error('no button');`),
    server.url(['/spin.js'])
  );
  assert.ok(
    status === 1 && stderr.includes('no button') && reportOf('thrown.json').frames.timed >= 4,
    stderr
  );
  assert.deepEqual(
    readdirSync(project).filter(name => name.includes('partial')),
    []
  );
});
