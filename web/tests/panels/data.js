// What C computes for the panels.
import assert from 'node:assert/strict';
import {writeFileSync} from 'node:fs';
import {test} from 'node:test';
import {dataOf, makePage, report, text} from './common.js';
import {noise, steady} from './recordings.js';

const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const binned = ({distribution}) => sum(distribution.counts) + distribution.above;
const numbers = ({frames}) => frames.map(frame => frame.number);
const passes = (count, ns) =>
  Array.from({length: count}, (_, index) => ({name: `pass ${index % 100}`, ns}));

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
