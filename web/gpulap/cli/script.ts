// Runs a command with gpulap in each Node.js or Deno process that it starts.
import {spawn, type ChildProcess, type SpawnOptions} from 'node:child_process';
import {once} from 'node:events';
import {setTimeout as sleep} from 'node:timers/promises';
import {isatty} from 'node:tty';
import {fileURLToPath} from 'node:url';
import {VARIABLE, type Settings} from '../src/script/settings.js';
import {allowRecording} from './deno.js';
import type {Command, Ending, Run} from './run.js';
import {Spool} from './spool.js';

const WINDOWS = process.platform === 'win32';
const READ_MS = 100;
/** For a script to send what it has, and then for it to end. */
const GRACE_MS = 1000;

const NO_DEVICE = 'never asked for a WebGPU device';
const UNSEEN_DENO =
  `${NO_DEVICE} that gpulap could see. A Deno that another program starts, or ` +
  `that has -P, needs --allow-env=${VARIABLE} and --allow-write for the temporary folder ` +
  '(with --shaders or --check-outputs, --allow-read too)';

const PRELOAD = fileURLToPath(new URL('script.cjs', import.meta.url));

function environmentFor(command: Command, settings: Settings): NodeJS.ProcessEnv {
  const environment = {...process.env, ...command.environment};
  const preload = `--require "${PRELOAD.replace(/["\\]/g, '\\$&')}"`;
  return {
    ...environment,
    NODE_OPTIONS: `${preload} ${environment.NODE_OPTIONS ?? ''}`.trimEnd(),
    [VARIABLE]: JSON.stringify(settings)
  };
}

async function start(command: Command, run: Run, spool: Spool): Promise<ChildProcess> {
  const settings: Settings = {options: run.options, folder: spool.folder};
  if (run.trial) settings.trial = spool.leave(JSON.stringify(run.trial));
  const [program = '', ...words] = allowRecording(command.words, settings);
  const options: SpawnOptions = {
    env: environmentFor(command, settings),
    stdio: run.print ? ['ignore', 'pipe', 'pipe'] : 'inherit',
    // One that has no terminal gets a group of its own, so that it can be ended whole.
    detached: Boolean(run.print) && !WINDOWS
  };
  // There `npm` and `npx` are batch files, which Node.js alone does not start.
  const launch = WINDOWS ? (await import('cross-spawn')).default : spawn;
  const child = launch(program, words, options);
  for (const stream of [child.stdout, child.stderr])
    stream?.setEncoding('utf8').on('data', (text: string) => run.print?.(text));
  await once(child, 'spawn');
  return child;
}

function signalGroup({pid}: ChildProcess, signal: NodeJS.Signals): void {
  if (WINDOWS) {
    spawn('taskkill', ['/pid', String(pid), '/t', '/f'], {stdio: 'ignore'}).on('error', () => {});
    return;
  }
  try {
    process.kill(-Number(pid), signal);
  } catch {
    // All of it has ended.
  }
}

/** The script decides what a signal means, as it would without gpulap. */
function passOn(child: ChildProcess, signal: NodeJS.Signals): void {
  // A terminal sends Ctrl-C to the script too, and a second one often means "quit at once".
  if (signal !== 'SIGINT' || ![0, 1, 2].some(isatty)) child.kill(signal);
}

async function endGroup(child: ChildProcess, exited: Promise<unknown>): Promise<void> {
  const pause = (): Promise<unknown> => Promise.race([exited, sleep(GRACE_MS, 0, {ref: false})]);
  signalGroup(child, 'SIGTERM');
  await pause();
  signalGroup(child, 'SIGKILL');
  await exited;
}

function notStarted(error: unknown): Ending {
  const {code, message} = error as NodeJS.ErrnoException;
  return code === 'ENOENT'
    ? {status: 127, failure: 'could not be started: there is no such program'}
    : {status: 126, failure: `could not be started: ${code ?? message}`};
}

async function follow(child: ChildProcess, run: Run, read: () => void): Promise<Ending> {
  const {stop} = run;
  const exited = once(child, 'exit') as Promise<[number | null, NodeJS.Signals | null]>;
  const closed = once(child, 'close');
  const timer = setInterval(read, READ_MS);
  const stopped = stop.aborted ? Promise.resolve() : once(stop, 'abort');
  const byItself = await Promise.race([exited.then(() => true), stopped.then(() => false)]);
  if (!byItself && run.print) await endGroup(child, exited);
  else if (!byItself) passOn(child, stop.reason as NodeJS.Signals);
  const [status, signal] = await exited;
  clearInterval(timer);
  // What it left running may hold its output open.
  await Promise.race([closed, sleep(GRACE_MS, 0, {ref: false})]);
  if (!byItself && run.print) return {};
  return signal ? {signal} : status ? {status} : {};
}

export async function recordScript(command: Command, run: Run): Promise<Ending> {
  const spool = new Spool();
  const faults: unknown[] = [];
  // The script runs on, whatever becomes of its recording.
  const read = (): void => {
    try {
      if (faults.length === 0) spool.read(run.receive);
    } catch (error) {
      faults.push(error);
    }
  };
  try {
    let child;
    try {
      child = await start(command, run, spool);
    } catch (error) {
      return notStarted(error);
    }
    const ending = await follow(child, run, read);
    read();
    if (faults.length > 0) throw faults[0];
    const isExplained = spool.wasUsed || run.stop.aborted || ending.status || ending.signal;
    if (isExplained) return ending;
    return {failure: /(^|[\\/])node(\.exe)?$/i.test(command.words[0] ?? '') ? NO_DEVICE : UNSEEN_DENO};
  } finally {
    spool.remove();
  }
}
