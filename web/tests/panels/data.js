// What C computes for the panels.
import assert from 'node:assert/strict';
import {writeFileSync} from 'node:fs';
import {test} from 'node:test';
import {dataOf, makeEnginePage, makePage, report, text} from './common.js';
import {diamond, noise, steady, varied} from './recordings.js';

const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const binned = ({distribution}) => sum(distribution.counts) + distribution.above;
const numbers = ({frames}) => frames.map(frame => frame.number);
const passes = (count, ns) =>
  Array.from({length: count}, (_, index) => ({name: `pass ${index % 100}`, ns}));

const courseOf = ({scopes, timelines}, name) =>
  timelines[0].passes[scopes.findIndex(scope => scope.name === name)];

function expectExactSummaries(name, data) {
  for (const [key, value] of Object.entries(JSON.parse(report('--json', `${name}.json`))))
    assert.deepEqual(data[key], value, key);
}

test('a short run is kept whole, with each span in its place', () => {
  const data = dataOf(makePage('steady', steady));
  const [{frames, frames_left_out, gpu}] = data.timelines;
  expectExactSummaries('steady', data);
  assert.deepEqual(
    [frames.length, frames_left_out, gpu.points.length, binned(gpu)],
    [200, 0, 200, 200]
  );
  assert.deepEqual(
    frames[9].spans.map(span => [span.cpu_at, span.gpu_at, span.gpu_ns]),
    [
      [0, 0, 400_000],
      [1000, 600_000, 800_000],
      [2000, 1_300_000, 250_000]
    ]
  );
  // One step of the clock is added to the recording's uncertainty.
  assert.deepEqual(frames[9].alignment, {gpu_origin_at: 54_000, uncertainty_ns: 40_000});
  assert.equal(frames[5].alignment, undefined);
});

test('a long run keeps its spikes, even in its quicker half, and a spread of the rest', () => {
  const spikes = {3001: 90_000, 8191: 4000, 9999: 70_000};
  const cost = number =>
    spikes[number] ?? Math.round((number < 5000 ? 9000 : 1000) + 500 * noise(number));
  const data = dataOf(
    makePage('long', {frames: 10_000, frame: number => ({passes: passes(12, cost(number))})})
  );
  const [timeline] = data.timelines;
  const kept = numbers(timeline);
  expectExactSummaries('long', data);
  assert.ok(timeline.frames_left_out > 0 && timeline.gpu.points.length <= 4000);
  assert.deepEqual(
    [kept.length + timeline.frames_left_out, binned(timeline.gpu)],
    [10_000, 10_000]
  );
  for (const spike of Object.keys(spikes).map(Number))
    assert.ok(
      kept.includes(spike) && timeline.gpu.points.some(point => point.frame === spike),
      `frame ${spike}`
    );
  assert.ok(
    kept.every(
      (number, index) => index === 0 || (number > kept[index - 1] && number - kept[index - 1] <= 16)
    )
  );
  assert.ok(timeline.gpu.points.every(point => point.ns === 12 * cost(point.frame)));
  assert.ok(timeline.frames.every(frame => frame.spans[11].gpu_ns === cost(frame.number)));

  const pass = courseOf(data, 'pass 11');
  assert.deepEqual([pass.timed, binned(pass), pass.points.length <= 2000], [10_000, 10_000, true]);
  assert.ok(pass.points.every(point => point.ns === cost(point.frame)));
  assert.ok(pass.points.some(point => point.frame === 8191));
  assert.deepEqual(pass.slowest.slice(0, 2), [{frame: 3001, ns: 90_000}, {frame: 9999, ns: 70_000}]);
});

test('a part with no frames has an empty timeline', () => {
  const [none, some] = dataOf(makePage('parts', {frames: 0}, steady)).timelines;
  assert.deepEqual([none.frames, none.gpu.points, none.gpu.distribution], [[], [], null]);
  assert.equal(some.frames.length, 200);
});

test('a huge frame keeps its first spans, and counts the others', () => {
  const [frame] = dataOf(
    makePage('huge', {frames: 1, frame: () => ({passes: passes(50_010, 100)})})
  ).timelines[0].frames;
  assert.deepEqual(
    [frame.spans.length, frame.spans_left_out, frame.gpu_ns],
    [50_000, 10, 5_001_000]
  );
});

test('a span with no ts keeps its time, and gets no place', () => {
  const events = JSON.parse(text('steady.json')).map(event =>
    event.name === 'shade' ? {...event, ts: undefined} : event
  );
  writeFileSync('unplaced.json', JSON.stringify(events));
  const {gpu_at, gpu_ns} = dataOf(makePage('unplaced')).timelines[0].frames[0].spans[1];
  assert.deepEqual([gpu_at, gpu_ns], [undefined, 800_000]);
});

for (const scene of ['nodes', 'fence', 'sampled', 'coarse', 'crowded'])
  test(`a kept run gives what its recording does: ${scene}`, () => {
    assert.deepEqual(JSON.parse(text(`${scene}.run`)), dataOf(makePage(scene)));
  });

test('live data covers the window', () => {
  const [timeline] = JSON.parse(text('nodes.live')).timelines;
  assert.deepEqual(
    numbers(timeline),
    Array.from({length: 20}, (_, index) => 40 + index)
  );
  assert.deepEqual(
    timeline.gpu.points.map(point => point.frame),
    numbers(timeline)
  );
  assert.deepEqual(
    timeline.frames.slice(0, 2).map(frame => frame.runs[0].skipped),
    [[], [{name: 'B', kind: 'compute', node: 1}]]
  );
});

test('live data of large frames keeps the slowest and the newest', () => {
  const [timeline] = JSON.parse(text('crowded.live')).timelines;
  assert.ok(sum(timeline.frames.map(frame => frame.spans.length)) <= 2400);
  assert.ok([60, 148, 149].every(number => numbers(timeline).includes(number)));
  assert.equal(timeline.frames.length + timeline.frames_left_out, 120);
});

test('sampling leaves no gaps in the GPU chart, and every frame in the CPU chart', () => {
  const [{gpu, cpu, frames}] = JSON.parse(text('sampled.run')).timelines;
  assert.deepEqual(
    [gpu.points.length, gpu.untimed, frames.length, cpu.points.length],
    [20, 0, 20, 160]
  );
});

test('a pass has its time in each frame, and none where it is missing or untimed', () => {
  const data = dataOf(makePage('varied', varied));
  const [steps, holed, sometimes, twice] = ['steps', 'holed', 'sometimes', 'twice'].map(name =>
    courseOf(data, name)
  );
  assert.deepEqual(steps.points.slice(59, 61), [{frame: 59, ns: 20_000}, {frame: 60, ns: 200_000}]);
  assert.deepEqual([holed.points[10], holed.untimed, holed.timed], [{frame: 10, reason: 'backwards'}, 5, 115]);
  assert.deepEqual(
    sometimes.points.filter(point => point.absent).map(point => point.frame),
    [0, 29, 50, 99, 101, 119]
  );
  assert.deepEqual([sometimes.timed, sometimes.untimed, binned(sometimes)], [21, 0, 21]);
  assert.deepEqual(
    [twice.calls.most, twice.figures.stats.p50_ns, twice.slowest[0], steps.calls],
    [2, 70_000, {frame: 77, ns: 5_030_000}, undefined]
  );
  for (const {scope, name, gpu_ns} of data.timelines[0].frames[0].spans) {
    assert.equal(data.scopes[scope].name, name);
    if (name === 'blur') assert.equal(data.scopes[scope].gpu.p50_ns, gpu_ns);
  }
});

test('labels with a counter make one course, and their spans lead to it', () => {
  const frame = number => ({
    passes: [0, 1].map(half => ({name: `job ${2 * number + half}`, ns: 1000 + number}))
  });
  const {scopes, timelines} = dataOf(makePage('counted', {frames: 100, frame}));
  assert.equal(scopes.length, 1);
  assert.deepEqual(
    timelines[0].passes[0].points,
    Array.from({length: 100}, (_, frame) => ({frame, ns: 2000 + 2 * frame}))
  );
  assert.ok(timelines[0].frames.every(({spans}) => spans.every(span => span.scope === 0)));
});

test('a graph’s control run is no gap in its nodes’ courses', () => {
  const frame = number =>
    number === 5 ? {control: true, passes: [{name: 'all', ns: 3_000_000}]} : diamond.frame(number);
  const data = dataOf(makePage('controlled', {...diamond, frame}));
  assert.deepEqual(courseOf(data, 'diamond').points[5], {frame: 5, ns: 3_000_000});
  assert.deepEqual(
    courseOf(data, 'left').points,
    [0, 1, 2, 3, 4, 6, 7, 8, 9, 10, 11].map(frame => ({frame, ns: 900_000}))
  );
});

test('a coarse clock gives a pass ranges, and never a time of zero', () => {
  const {points} = courseOf(JSON.parse(text('coarse.run')), 'A');
  const kinds = new Set(points.map(({ns, low_ns, high_ns}) => `${ns} ${low_ns} ${high_ns}`));
  assert.deepEqual([...kinds].sort(), ['65536 0 131072', 'undefined 0 65536']);
});

test('among thousands of passes, the costliest keep every frame and the rest their extremes', () => {
  const frame = number => ({
    passes: Array.from({length: 3000}, (_, index) => ({
      name: `pass ${index}`,
      ns: index === 2999 ? 1e6 : number === index % 70 ? 900 : 100
    }))
  });
  const {passes} = dataOf(makePage('wide', {frames: 70, frame})).timelines[0];
  assert.ok(sum(passes.map(pass => pass.points.length)) < 200_000);
  assert.deepEqual([passes[2999].stretch, passes[1000].stretch], [1, 3]);
  assert.ok(passes.slice(0, -1).every(({points}, index) => points.some(point => point.frame === index % 70 && point.ns === 900)));
});

test('live courses cover the window, within a budget', () => {
  const {points, slowest} = courseOf(JSON.parse(text('nodes.live')), 'B');
  assert.deepEqual(
    points,
    Array.from({length: 20}, (_, at) => ({frame: 40 + at, ...(at % 2 ? {absent: true} : {ns: 300_000})}))
  );
  assert.equal(slowest[0].frame, 40);
  const {passes} = JSON.parse(text('crowded.live')).timelines[0];
  assert.ok(sum(passes.map(pass => pass.points.length)) <= 4000 + 8 * 120);
  assert.ok(passes.every(pass => pass.slowest[0].frame === 60));
});

test('a finding gives the row that it names, among its namesakes', () => {
  const passes = `[{name: "sky", kind: "group", gpu_ns: 1e5}, dispatch("blur"; 1e5; 0; 999; 64) + {parent: 0},
    {name: "sea", kind: "group", gpu_ns: 4e6}, dispatch("blur"; 4e6; 0; 1; 64) + {parent: 2}]`;
  const page = makeEnginePage('narrow', `recording({passes: ${passes}}; 12; [{"label": "blur", x: 64}]; {})`);
  assert.deepEqual(dataOf(page).findings.find(({id}) => id === 'few-invocations').scopes, [3]);
});
