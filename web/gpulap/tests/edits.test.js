// npx gpulap shaders, --shaders and checks of outputs, from the packed tarball.
import assert from 'node:assert/strict';
import {once} from 'node:events';
import {cpSync, existsSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {test} from 'node:test';
import {fileURLToPath} from 'node:url';
import {buildSync} from 'esbuild';
import {COMMAND, inProject, installRuntimes, QUIET, start, writeFiles} from './project.js';

Object.assign(process.env, installRuntimes());

const pageWith = code => `<!doctype html><body><script type="module">${code}</script>`;
const read = name => readFileSync(inProject(name), 'utf8');

function bundle(name) {
  const entryPoints = [fileURLToPath(new URL(`pages/${name}`, import.meta.url))];
  buildSync({entryPoints, bundle: true, format: 'esm', outfile: inProject(name)});
}

async function gpulap(status, command, ...args) {
  const ended = await start(COMMAND, [command, ...(command === 'shaders' ? [] : QUIET), ...args]);
  assert.equal(ended.status, status, ended.stderr + ended.stdout);
  return ended;
}

/** Records the target as FOLDER-run.json, and writes its shaders to the folder. */
async function exportShaders(folder, ...target) {
  await gpulap(0, 'record', '-o', `${folder}-run.json`, ...target);
  await gpulap(0, 'shaders', `${folder}-run.json`, '-o', folder);
}

/** Changes the one file that has the text, and returns its path and the line. */
function edit(folder, before, after) {
  const files = readdirSync(inProject(folder)).filter(name => name.endsWith('.wgsl'));
  const [file, ...others] = files
    .map(name => `${folder}/${name}`)
    .filter(name => read(name).includes(before));
  assert.deepEqual(others, []);
  const text = read(file);
  writeFileSync(inProject(file), text.replace(before, after));
  return {file, line: text.slice(0, text.indexOf(before)).split('\n').length};
}

const bench = async (status, ...args) =>
  JSON.parse((await gpulap(status, 'bench', '--json', '--rounds=1', '--max-time=1000', ...args)).stdout);

/** The ranking's entry for each value, in the order given. */
async function sweep(folder, values, ...args) {
  const {ranking} = await bench(0, '--shaders', folder, `--sweep=it=${values}`, ...args);
  return values.map(value => ranking.values.find(({label}) => label === `it=${value}`));
}

const reasonOf = ({output_check}) => output_check.summary;

test('three.js: a scene that moves by the clock gets an answer, though its names change', async () => {
  bundle('three-lively.js');
  writeFiles({
    'three.html': pageWith("import './three-lively.js'"),
    'crate.svg': `<svg xmlns="http://www.w3.org/2000/svg" width="2" height="2">
      <path d="M0 0h2v2H0z" fill="tan"/><path d="M0 0h1v1H0z" fill="teal"/></svg>`
  });
  await exportShaders('three', '--frames=2', 'three.html');
  assert.match(read(edit('three', '+ 0.125', '+ {it}').file), /WorkgroupArray_\d+/);
  const [kept, broken] = await sweep('three', ['0.25*0.5', '0.25'], '--frames=3', 'three.html');
  assert.equal(kept.outputs, 'same', reasonOf(kept));
  assert.equal(kept.output_check.compared, 3, 'one picture a frame, and no timestamps');
  assert.equal(broken.outputs, 'different', reasonOf(broken));
  const [{kind, presented, frame, values}] = broken.output_check.differences;
  assert.deepEqual([kind, presented, frame, values], ['picture', true, 0, 48 * 48]);
});

test('TensorFlow.js in a worker: results are compared as floats', async () => {
  bundle('tensorflow.js');
  writeFiles({
    'tf.html': pageWith("new Worker('infer.js', {type: 'module'})"),
    'infer.js': "import {run} from './tensorflow.js'; await run({frames: Infinity, size: 4});"
  });
  await exportShaders('tf', '--frames=2', 'tf.html');
  edit('tf', 'select(a, 0.0, a < 0.0)', 'max(a, 0.0) * {it}');
  const [kept, broken] = await sweep('tf', ['1.00001', '2.0'], '--frames=2', 'tf.html');
  assert.equal(kept.outputs, 'same', reasonOf(kept));
  assert.equal(broken.outputs, 'different', reasonOf(broken));
  const [{kind, type, values}] = broken.output_check.differences;
  assert.deepEqual([kind, type, values], ['buffer', 'f32', 10]);
});

test('a page with no end of its own is checked on each canvas, however it draws', async () => {
  writeFiles({
    'paint.html': pageWith(`
      const device = await (await navigator.gpu.requestAdapter()).requestDevice();
      const format = 'rgba8unorm';
      const module = device.createShaderModule({code: \`
        @vertex fn place(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f {
          return vec4f(f32(at & 1) - 0.5, f32(at >> 1) - 0.5, 0, 1);
        }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(0.5, 0, 0, 1); }\`});
      const pipeline = await device.createRenderPipelineAsync(
        {layout: 'auto', vertex: {module}, fragment: {module, targets: [{format}]}});
      const recorder = device.createRenderBundleEncoder({colorFormats: [format]});
      recorder.setPipeline(pipeline);
      recorder.draw(3);
      const triangle = recorder.finish();
      const contexts = [0, 1].map(() => new OffscreenCanvas(5, 5).getContext('webgpu'));
      for (const context of contexts) context.configure({device, format});
      for (;;) {
        for (const began = performance.now(); performance.now() < began + 1; );
        for (const context of contexts) {
          const encoder = device.createCommandEncoder();
          const clearValue = [0, Math.random(), new Date().getMilliseconds() / 1000, 1];
          const view = context.getCurrentTexture().createView();
          const pass = encoder.beginRenderPass(
            {colorAttachments: [{view, clearValue, loadOp: 'clear', storeOp: 'store'}]});
          pass.executeBundles(context === contexts[1] ? [triangle] : []);
          pass.end();
          device.queue.submit([encoder.finish()]);
          context.canvas.transferToImageBitmap().close();
        }
        await new Promise(requestAnimationFrame);
      }`)
  });
  await exportShaders('paint', '--frames=2', 'paint.html');
  edit('paint', 'vec4f(0.5, 0', 'vec4f(0.75, 0');
  const gate = ['--shaders=paint', '--fail-on-different-outputs'];
  const {outputs, output_check} = await bench(3, ...gate, 'paint.html');
  assert.equal(outputs, 'different', output_check.summary);
  assert.deepEqual(output_check.differences.map(({name}) => name), ['canvas 2']);
  assert.equal(output_check.compared, 2 * output_check.differing);

  edit('paint', '@location(0) vec4f { return vec4f(', '@location(0) vec4u { return vec4u(vec4f(');
  edit('paint', '0, 0, 1); }', '0, 0, 1)); }');
  const {stderr} = await gpulap(1, 'record', '--shaders=paint', '-o', 'none.json', 'paint.html');
  assert.match(stderr, /paint\/\S+\.wgsl: the edit does not fit its pipeline: .*(format|type)/i);
  assert.doesNotMatch(stderr, /threw/);
  assert.ok(!existsSync(inProject('none.json')));
});

test('a checking run is not taken to have ended while its frames wait for a file', async context => {
  let delayMs = 6000;
  const server = createServer((_, response) => {
    setTimeout(() => response.end(), delayMs);
    delayMs = 0;
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  context.after(() => (server.closeAllConnections(), server.close()));
  bundle('work.js');
  writeFiles({
    'slow.html': pageWith(`import {animate, makeCanvas, requestDevice} from './work.js';
      const draw = makeCanvas(await requestDevice());
      await animate(2, draw);
      fetch('http://127.0.0.1:${server.address().port}', {mode: 'no-cors'});
      await animate(Infinity, draw);`)
  });
  const found = await bench(0, '--check-outputs', '--frames=4', 'slow.html', 'slow.html?again');
  assert.equal(found.output_check.compared, 4, reasonOf(found));
});

writeFiles({
  'app.mjs': `import process from 'node:process';
    import {open} from './work.mjs';
    console.log(await (await open()).read(2));
    process.exit();`
});

for (const [name, runtime] of Object.entries({node: ['node'], deno: ['deno', 'run']})) {
  const command = [...runtime, 'app.mjs'];

  test(`${name}: a script runs its edit, and the recording says so`, async () => {
    await exportShaders(name, '--', ...command);
    cpSync(inProject(name), inProject(`${name}-bad`), {recursive: true});
    edit(name, 'step < 10u', 'step < {it}');
    const [kept, broken] = await sweep(name, ['5u+5u', '9u'], command.join(' '));
    assert.deepEqual([kept.outputs, broken.outputs], ['same', 'different'], reasonOf(kept));
    assert.equal(broken.output_check.differences[0].type, 'u32');

    // Longer than a variable of the environment can be.
    edit(name, '{it}', `9u /* ${'.'.repeat(200_000)} */`);
    const bare = await start(command[0], command.slice(1));
    const {stdout} = await gpulap(0, 'record', '--shaders', name, '--', ...command);
    assert.notEqual(stdout, bare.stdout);
    assert.match(read('gpulap.json'), /step < 9u/);
    assert.match(read('gpulap.json'), /"replaces":"[0-9a-f]{16}"/);
  });

  test(`${name}: an edit that cannot run is an error, and no recording is kept`, async () => {
    const folder = `${name}-bad`;
    const earlier = read(`${name}-run.json`);
    const refusal = async (...words) =>
      (await gpulap(1, 'record', '--shaders', folder, '-o', `${name}-run.json`, '--', ...words)).stderr;
    const {file, line} = edit(folder, 'step < 10u', 'step < eleven');
    const rejection = new RegExp(`${file}:${line}:\\d+: the edit does not compile: .*eleven`);
    assert.match(await refusal(...command), rejection);

    const write = (before, after) =>
      writeFileSync(inProject(file), read(file).replace('eleven', '11u').replace(before, after));
    write('@binding(0)', '@binding(1)');
    assert.match(await refusal(...command), /an error that it did not have before: .*binding/i);

    write('@binding(1)', '@binding(0)');
    const other = read('work.mjs').replace('light: 10', 'light: 12');
    writeFiles({'other.mjs': `${other}; await (await open()).read(2);`});
    assert.match(await refusal(...runtime, 'other.mjs'), new RegExp(`${file}: the program never created`));
    assert.equal(read(`${name}-run.json`), earlier);
  });
}
