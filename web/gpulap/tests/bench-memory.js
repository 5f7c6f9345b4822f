// Prints the memory that the npm package holds in a page whose labels, or shaders, are new in each
// frame. BENCH_TRIAL=1 only checks that it runs.
import {launchPrecise, serve} from './harness.js';

const marks = process.env.BENCH_TRIAL ? [100] : [25_000, 50_000, 75_000, 100_000];
const mebibytes = bytes => (bytes / 2 ** 20).toFixed(1);

const [server, browser] = [await serve(), await launchPrecise()];
try {
  console.log("MiB of WebAssembly, of JavaScript's heap, and of its arrays, where frames are kept");
  for (const what of ['labels', 'shaders']) {
    const page = await browser.newPage();
    await page.goto(server.url());
    const session = await page.context().newCDPSession(page);
    const run = await page.evaluateHandle(
      async what => (await import('/churn.js')).prepare(what),
      what
    );
    for (const [index, mark] of marks.entries()) {
      const wasm = await run.evaluate((run, frames) => run(frames), mark - (marks[index - 1] ?? 0));
      // The first collection only tells gpulap what the page has let go of.
      for (let round = 0; round < 2; round++) await page.requestGC();
      const {usedSize, backingStorageSize} = await session.send('Runtime.getHeapUsage');
      const sizes = [wasm, usedSize, backingStorageSize].map(mebibytes).join('\t');
      console.log(`  ${sizes}\tafter ${mark} frames with new ${what}`);
    }
    await page.context().close();
  }
} finally {
  server.close();
  await browser.close();
}
