// Prints the CPU time of the tasks on a three.js page's thread, with no display, the small one and
// the expanded one. A task that outlasts a frame is a hitch. BENCH_TRIAL=1 only checks that it runs.
import {launchPrecise, serve} from './harness.js';

const [warmUp, frames] = process.env.BENCH_TRIAL ? [2, 2] : [300, 1200];
const FRAME_MS = 1000 / 60;

/** In milliseconds of the thread's CPU time, which other processes do not add to. */
function tasksOf({traceEvents}) {
  const {pid, tid} = traceEvents.find(({name}) => name === 'FireAnimationFrame');
  const tasks = traceEvents.filter(task => task.name === 'RunTask' && task.pid === pid && task.tid === tid);
  return tasks.map(({tdur = 0}) => tdur / 1000).sort((a, b) => b - a);
}

const [server, browser] = [await serve(), await launchPrecise()];
try {
  console.log('Tasks of a three.js page, in CPU time (target: none as long as a frame at 60 Hz)');
  for (const display of ['no', 'small', 'expanded']) {
    const page = await browser.newPage({viewport: {width: 1280, height: 800}});
    await page.goto(server.url([display === 'no' ? '/gpulap/auto.js' : '/gpulap/live.js']));
    const program = await page.evaluateHandle(async () => (await import('/measured.js')).prepare({}));
    const run = count => program.evaluate((program, count) => program.run(count), count);
    await run(warmUp);
    if (display === 'expanded') await page.getByRole('button', {name: 'Expand'}).click();
    await run(warmUp);
    const categories = ['devtools.timeline', 'disabled-by-default-devtools.timeline'];
    await browser.startTracing(page, {categories});
    await run(frames);
    const tasks = tasksOf(JSON.parse(await browser.stopTracing()));
    const each = tasks.reduce((sum, ms) => sum + ms) / frames;
    const hitches = tasks.filter(ms => ms > FRAME_MS).length;
    console.log(
      `  longest ${tasks[0].toFixed(1)} ms, ${hitches} too long, ${each.toFixed(2)} ms a frame\t${display} display`
    );
    await page.context().close();
  }
} finally {
  server.close();
  await browser.close();
}
