// Prints the package's sizes, and the CPU time of a page's thread for a three.js frame under each
// profiler. The pages take turns, in a new order each round. BENCH_TRIAL=1 only checks that it runs.
import {launchPrecise, loadedSizes, serve} from './harness.js';

const trial = Boolean(process.env.BENCH_TRIAL);
const [sets, rounds, frames, warmUp] = trial ? [1, 1, 2, 2] : [8, 12, 20, 200];

const WAYS = [
  {name: 'untimed'},
  {name: 'untimed again'},
  {name: 'gpulap, overhead 1%', options: {overhead: 0.01}},
  {name: 'gpulap, every pass', options: {every: 1}},
  {name: 'stats-gl', stats: true}
].filter((_, index) => !trial || index % 2 === 0);

async function open(browser, server, way) {
  const page = await browser.newPage({viewport: {width: 320, height: 240}});
  await page.goto(server.url());
  const program = await page.evaluateHandle(
    async way => (await import('/measured.js')).prepare(way),
    way
  );
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', {timeDomain: 'threadTicks'});
  const threadSeconds = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({name}) => name === 'ThreadTime')
      .value;
  const cpuMs = async count => {
    const before = await threadSeconds();
    await program.evaluate((program, count) => program.run(count), count);
    return (1000 * ((await threadSeconds()) - before)) / count;
  };
  await cpuMs(warmUp);
  return {page, cpuMs, describe: () => program.evaluate(program => program.describe())};
}

const mean = values => values.reduce((sum, value) => sum + value) / values.length;

const {first, lazy} = loadedSizes();
console.log(
  `The npm package, gzipped: ${first} bytes load with the import (target: at most 50000),`
);
console.log(`  and ${lazy} more on demand, for reports and panels.`);

// The engine compiles each page differently, so a set of fresh pages is one sample.
const [server, browser] = [await serve(), await launchPrecise()];
const samples = WAYS.map(() => []);
const notes = [];
try {
  for (let set = 0; set < sets; set++) {
    const pages = [];
    for (let turn = 0; turn < WAYS.length; turn++) {
      const index = (turn + set) % WAYS.length;
      pages[index] = {...(await open(browser, server, WAYS[index])), times: []};
    }
    for (let round = 0; round < rounds; round++)
      for (let turn = 0; turn < pages.length; turn++) {
        const {times, cpuMs} = pages[(turn * (1 + (round % 4)) + round + set) % pages.length];
        times.push(await cpuMs(frames));
      }
    for (const [index, {page, times, describe}] of pages.entries()) {
      samples[index].push(mean(times));
      notes[index] = await describe();
      await page.context().close();
    }
  }
} finally {
  server.close();
  await browser.close();
}

const untimedMs = mean(samples[0]);
console.log(
  `CPU time of a three.js frame, against ${untimedMs.toFixed(2)} ms untimed, with its standard error`
);
console.log('(targets: at most 1.02 with overhead 1%, and every pass no dearer than stats-gl)');
for (const [index, {name}] of [...WAYS.entries()].slice(1)) {
  const ratios = samples[index].map((ms, set) => ms / samples[0][set]);
  const error = Math.sqrt(
    mean(ratios.map(ratio => (ratio - mean(ratios)) ** 2)) / Math.max(sets - 1, 1)
  );
  const added = `${Math.round(1000 * (mean(samples[index]) - untimedMs))} µs more`;
  console.log(
    `  ${mean(ratios).toFixed(3)} ± ${error.toFixed(3)}\t${name}: ${notes[index]}; ${added}`
  );
}
