#!/usr/bin/env node
// npx gpulap record URL. The exit status is 0, 1 for a failure, or 2 for bad usage.
import {makePage} from '../src/page.js';
import {launch} from './browser.js';
import {drive, loadScript} from './drive.js';
import {HELP, readRequest, UsageError, type Request} from './options.js';
import {Output, PAGE, RECORDING, type Kind} from './output.js';
import {Recording} from './recording.js';

/** Some of this text is the page's, which must not steer the terminal. */
function say(text: string): void {
  console.error(`gpulap: ${text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd')}`);
}

function complain(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  say(message.replace(/^(gpulap|page\.goto): |\n.*/gs, ''));
}

function tellNotices({notices, collector}: Recording): void {
  for (const notice of notices) {
    // Beside a device that was timed, these are of some other frame or worker.
    if (!collector.hasFrames || !/^(no-webgpu|webgl) /.test(notice))
      say(notice.slice(notice.indexOf(' ') + 1));
  }
}

async function record(request: Request, output: Output, page: Output): Promise<boolean> {
  const interrupted = new Promise<void>(resolve => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve());
  });
  const script = request.script === undefined ? undefined : await loadScript(request.script);
  const recording = await Recording.start(output);
  const browser = await launch(request);
  if (request.headed && !script && !request.durationMs)
    say('recording; close the window or press Ctrl-C to stop');
  const smooth = await drive(browser, request, script, recording, interrupted).then(
    () => true,
    (error: unknown) => (complain(error), false)
  );
  await browser.close();
  const hasFrames = await recording.end();
  if (hasFrames) {
    page.write(await makePage(recording.collector));
    page.keep();
    console.error(await recording.collector.table().text());
  }
  tellNotices(recording);
  if (hasFrames) say(`wrote ${output.name} and ${page.name}`);
  else if (smooth)
    say(
      `nothing was recorded: ${recording.hasDevices ? 'the page submitted no pass in the frames asked for' : 'no WebGPU device was timed'}`
    );
  return smooth && hasFrames;
}

async function main(): Promise<number> {
  const outputs: Output[] = [];
  const open = (name: string, kind: Kind): Output => {
    const output = new Output(name, kind);
    outputs.push(output);
    return output;
  };
  try {
    const request = readRequest(process.argv.slice(2));
    if (!request) {
      console.log(HELP.trimEnd());
      return 0;
    }
    const output = open(request.output, RECORDING);
    return (await record(request, output, open(request.html, PAGE))) ? 0 : 1;
  } catch (error) {
    complain(error);
    const misused =
      error instanceof UsageError ||
      /^ERR_PARSE_ARGS/.test(String((error as NodeJS.ErrnoException).code));
    return misused ? 2 : 1;
  } finally {
    for (const output of outputs) output.discard();
  }
}

// A script may have left timers running.
const status = await main();
process.stderr.write('', () => process.stdout.write('', () => process.exit(status)));
