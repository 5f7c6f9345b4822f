// What the command's outputs do to the files around them. It needs no browser and no package.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import * as fs from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {after, beforeEach, test} from 'node:test';
import {fileURLToPath} from 'node:url';
import {buildSync} from 'esbuild';

const scratch = fs.mkdtempSync(path.join(tmpdir(), 'gpulap-output-'));
const module = path.join(scratch, 'output.mjs');
buildSync({
  entryPoints: [fileURLToPath(new URL('../cli/output.ts', import.meta.url))],
  outfile: module
});
const {Output, PAGE, RECORDING} = await import(module);
beforeEach(() => process.chdir(fs.mkdtempSync(path.join(scratch, 'case-'))));
after(() => fs.rmSync(scratch, {recursive: true}));

const recording = text => `[\n{"name":"gpulap", ${text}`;
const text = name => fs.readFileSync(name, 'utf8');
const files = () => fs.readdirSync('.').sort();

function write(name, content, meanwhile = () => {}) {
  const output = new Output(name, RECORDING);
  output.write(content);
  meanwhile();
  output.keep();
  return output.name;
}

test('another kind of file is refused', () => {
  const others = [
    ['drive.js', 'export default () => {}', RECORDING],
    ['package.json', '{"name": "gpulap"}', RECORDING],
    ['index.html', '<!doctype html><title>Mine</title>', PAGE],
    ['recording.html', recording(''), PAGE]
  ];
  for (const [name, content, kind] of others) {
    fs.writeFileSync(name, content);
    assert.throws(() => new Output(name, kind), /will not write over/);
    assert.equal(text(name), content);
  }
  fs.writeFileSync('page', '<!doctype html>\n<title>gpulap report</title>');
  new Output('page', PAGE).discard();
  assert.equal(files().length, others.length + 1);
});

test('a replaced file keeps its mode and its names', () => {
  fs.symlinkSync('r.json', 'soft');
  write('soft', recording('first'));
  fs.chmodSync('r.json', 0o640);
  fs.linkSync('r.json', 'hard');
  for (const content of [recording('long'.repeat(1e5)), recording('short')]) {
    assert.equal(write('soft', content), 'soft');
    assert.ok(text('hard') === content);
  }
  assert.equal(fs.statSync('r.json').mode & 0o777, 0o640);
  assert.deepEqual(files(), ['hard', 'r.json', 'soft']);
});

test('a name with no room for a draft is written', () => {
  const name = 'r'.repeat(255);
  for (const content of [recording('first'), recording('second')]) {
    write(name, content);
    assert.equal(text(name), content);
  }
});

test('what another wrote meanwhile stays', () => {
  const name = write('r.json', recording('ours'), () => write('r.json', recording('theirs')));
  assert.equal(path.basename(name), 'r.aside.json');
  assert.deepEqual(files().map(text), [recording('ours'), recording('theirs')]);
});

test('an earlier file outlasts a full disk', () => {
  write('r.json', recording('earlier'));
  const program = `import {Output, RECORDING} from ${JSON.stringify(module)};
    const output = new Output('r.json', RECORDING);
    output.write('x'.repeat(1e4));
    output.keep();`;
  const {status, stderr} = spawnSync(
    'sh',
    ['-c', 'ulimit -f 1; exec "$0" --input-type=module -e "$1"', process.execPath, program],
    {encoding: 'utf8'}
  );
  assert.ok(status !== 0 && /cannot write r.json: EFBIG.*r.aside.json/.test(stderr), stderr);
  assert.equal(text('r.json'), recording('earlier'));
  assert.deepEqual(files(), ['r.aside.json', 'r.json']);
});

test('a device is written directly', {skip: !fs.existsSync('/dev/full')}, () => {
  write('/dev/null', recording(''));
  assert.throws(() => write('/dev/full', recording('')), /ENOSPC/);
});
