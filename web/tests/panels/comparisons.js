// Pages of comparisons: mostly of made-up recordings and baselines, whose figures a test can know.
import assert from 'node:assert/strict';
import {execFileSync, spawnSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import {mkdirSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {gpulap} from './common.js';
import {noise} from './recordings.js';

const FRAMES = 24;

/**
 * A pass has a `name` and `ns`, and perhaps a `group`, `workgroups` of `x` invocations, and
 * `pipelines`, each with a `label`, its shader's `code` and perhaps `type`, `overrides` and `module`,
 * which its id is the hash of.
 */
function recordingOf(passes, run, hasSource) {
  const state = {detail: 'spans', resolution_ns: 1, every: 1, frames_unsampled: 0};
  Object.assign(state, {frames_skipped: 0, spans_skipped: 0, names_merged: 0});
  Object.assign(state, {encoders_abandoned: 0, clock_jumps: 0});
  const about = {version: 1, program: 'app', device: 'Made-up GPU', driver: '1.0', backend: 'Vulkan'};
  const events = [{name: 'gpulap', ph: 'M', pid: 1, args: {...about, requested: 'spans', ...state}}];
  let entries = 0;
  const entry = (kind, args) => {
    events.push({name: 'gpulap_entry', ph: 'M', pid: 1, args: {entry: ++entries, kind, ...args}});
    return entries;
  };
  const setups = passes.map(({name, x = 64, pipelines = [{label: name, code: '// kept back'}]}) => {
    const parts = pipelines.map(({label, code, type = 'wgsl', overrides = '', module = code}) => {
      const id = createHash('sha256').update(module).digest('hex').slice(0, 16);
      const shader = entry('shader', {id, type, code: hasSource ? code : ''});
      const stage = entry('stage', {label: 'main', type: 'compute', code: overrides, parts: [shader]});
      return entry('pipeline', {label, x, y: 1, z: 1, parts: [stage]});
    });
    return entry('setup', {parts});
  });
  for (let frame = 0; frame < FRAMES; frame++) {
    const spans = [];
    const add = (name, cat, args) => spans.push({name, cat, ph: 'X', pid: 2, args: {frame, ...args}});
    let sum = 0;
    passes.forEach(({name, ns, group, workgroups = 100, x = 64}, index) => {
      const gpu_ns = Math.round(ns * (1 + 0.002 * noise(run, frame, index)));
      const parent = group ? add(group, 'group', {source: 'children', gpu_ns}) - 1 : undefined;
      const work = {dispatches: 1, workgroups, invocations: workgroups * x, setup: setups[index]};
      add(name, 'compute', {source: 'pass', gpu_ns, parent, ...work});
      sum += gpu_ns;
    });
    const args = {frame, detail: 'spans', cpu_ns: 16e6, spans: spans.length, gpu_ns: sum};
    events.push(...spans, {name: 'frame', cat: 'frame', ph: 'X', pid: 1, args});
  }
  return JSON.stringify([...events, {name: 'gpulap_end', ph: 'M', pid: 1, args: state}]);
}

/** Makes a folder of recordings. */
export function side(folder, passes, {runs = 1, hasSource = true} = {}) {
  mkdirSync(folder);
  for (let run = 0; run < runs; run++)
    writeFileSync(`${folder}/${run}.json`, recordingOf(passes, run + passes[0].ns, hasSource));
  return folder;
}

/** Makes NAME.html. A gate may fail. */
export function comparisonPage(name, ...args) {
  const {status, stderr} = spawnSync(gpulap, ['compare', '--html', `${name}.html`, ...args]);
  assert.ok([0, 3, 4].includes(status), String(stderr));
  return `${name}.html`;
}

const filler = Array.from({length: 40}, (_, line) => `const pad${line} = ${line};`).join('\n');
const blur = taps => `${filler}\nfn blur() {\n  let taps = ${taps}; // wide\n}\n`;
const calm = Array.from({length: 12}, (_, at) => ({name: `calm ${at}`, ns: 2e5 * (at + 1)}));

/** Of 15 passes on each side, the 13th triples. One gets faster, one comes and one goes. */
export const engineSides = (runs = 5) => [
  side(
    `old-${runs}`,
    [
      ...calm,
      {name: 'blur', group: 'bloom', ns: 1e6, pipelines: [{label: 'blur', code: blur(5)}]},
      {name: 'sort', ns: 2e6, pipelines: [{label: 'sort', code: 'fn sort() {}', overrides: 'n=4'}]},
      {name: 'fog', ns: 3e5}
    ],
    {runs}
  ),
  side(
    `new-${runs}`,
    [
      {name: 'rain', ns: 1e5},
      ...calm,
      {
        name: 'blur',
        group: 'bloom',
        ns: 3e6,
        x: 128,
        workgroups: 75,
        pipelines: [{label: 'blur', code: blur(15)}]
      },
      {name: 'sort', ns: 1e6, pipelines: [{label: 'sort', code: 'fn sort() {}', overrides: 'n=8'}]}
    ],
    {runs}
  )
];

/** Makes NAME.json, as a bench of these commands would save it. Each has a `label` and `ns`. */
export function baseline(name, commands) {
  const sample = (scope, ns, shader) => {
    const [stretches, quantiles] = [8, 32].map(length => Array(length).fill(ns));
    const progress = Array.from({length: 16}, (_, at) => (at + 1) / 16);
    const total = {frames: FRAMES, ns, start_ns: 0, slowest_ns: ns, stretches, progress, last: []};
    const level = {ns, blur_ns: 1, calls: 1, frames: FRAMES, warm_up: 0, stretches, quantiles};
    return {scope, shader, total, ...level};
  };
  const method = {device: 'Made-up GPU', driver: '1.0', backend: 'Vulkan', software: false};
  const saved = commands.map(({ns, spread = 0.001, ...rest}, index) => ({
    ...method,
    ...rest,
    detail: 'spans',
    frame_rule: 'wait',
    against: 0,
    stopped_early: false,
    watched: true,
    runs: Array.from({length: 6}, (_, run) => {
      const time = Math.round(ns * (1 + spread * ((run + index) % 3)));
      return {frames: FRAMES, samples: [sample(0, time), sample(1, time, String(index))]};
    })
  }));
  const scopes = [{name: 'churn', kind: 'compute', parent: 0}];
  writeFileSync(`${name}.json`, JSON.stringify({v: 1, format: 'gpulap-baseline', scopes, commands: saved}));
  return `${name}.json`;
}

/** A real sweep of an edit to examples/plain. One value changes its output, and one does not compile. */
export function editSweepPage() {
  const script = `set -e; source "$2"; own_queue "$PWD/home"
    "$0" record -o plain.json -- "$1" 1
    "$0" shaders plain.json -o edit
    sed -i 's|heat / 9.0|heat / {n}|' edit/*.wgsl
    "$0" bench --rounds 1 --shaders edit --sweep n=8.0,oops --html edit.html "'$1' 1"`;
  const ownQueue = path.join(import.meta.dirname, '../../../tests/own_queue.sh');
  const plain = path.join(gpulap, '../../examples/plain');
  execFileSync('bash', ['-c', script, gpulap, plain, ownQueue], {stdio: 'pipe'});
  return 'edit.html';
}
