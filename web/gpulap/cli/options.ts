// The command line of `gpulap record`.
import {existsSync} from 'node:fs';
import path from 'node:path';
import {pathToFileURL} from 'node:url';
import {parseArgs} from 'node:util';
import type {Options} from '../src/options.js';
import {parseDuration} from './duration.js';

export const HELP = `Usage: gpulap record [OPTION]... URL
Time a page's WebGPU work, pass by pass, in the Chromium, Chrome or Edge that is installed.

  -o, --output FILE     the recording; gpulap.json by default
      --html FILE       the report; by default the recording's name, ending in .html
      --headed          show the browser, and record until its window is closed or Ctrl-C
      --script FILE     a module whose default export drives Playwright's page; record until it returns
      --duration 10s    stop after so long; by default 5s, unless something else says when
      --frames N        stop after N frames
      --skip N          start after N frames
      --detail D        dispatches, spans (the default), laps, frame or fence
      --frame-on E      tick, wait, readback or submit
      --every N         time one frame, picked at random, in each run of N
      --overhead 1%     pick detail and cadence for that estimated cost
      --browser PATH    the browser to run; also GPULAP_BROWSER
      --browser-arg=ARG one more flag for it; may be repeated
  -h, --help            show this help
`;

export class UsageError extends Error {}

export interface Request {
  url: string;
  output: string;
  html: string;
  headed: boolean;
  script: string | undefined;
  durationMs: number | undefined;
  browser: string | undefined;
  browserArgs: string[];
  options: Options;
}

function count(flag: string, text: string | undefined, least: number): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
  throw new UsageError(`--${flag} needs a whole number from ${least} to 999999999`);
}

function oneOf<const Choice extends string>(
  flag: string,
  text: string | undefined,
  choices: Choice[]
): Choice | undefined {
  const choice = choices.find(name => name === text);
  if (text !== undefined && !choice)
    throw new UsageError(`--${flag} needs one of ${choices.join(', ')}`);
  return choice;
}

function duration(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const ms = (parseDuration(text) ?? NaN) / 1e6;
  if (ms <= 864e5) return ms;
  throw new UsageError('--duration needs a time such as 500ms, 10s or 2m, up to 24h');
}

function share(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const percent = Number(/^(\d*\.?\d+)%$/.exec(text)?.[1]);
  if (percent > 0 && percent <= 100) return percent / 100;
  throw new UsageError('--overhead needs a percentage such as 1%');
}

function address(text: string): string {
  if (/^(https?|file):/i.test(text) && URL.canParse(text)) return text;
  if (existsSync(text)) return pathToFileURL(text).href;
  throw new UsageError(
    `'${text}' is neither a file nor a URL that begins with http:// or https://`
  );
}

const TEXT = {type: 'string'} as const;
const FLAGS = {
  output: {type: 'string', short: 'o', default: 'gpulap.json'},
  html: TEXT,
  headed: {type: 'boolean', default: false},
  script: TEXT,
  duration: TEXT,
  frames: TEXT,
  skip: TEXT,
  detail: TEXT,
  'frame-on': TEXT,
  every: TEXT,
  overhead: TEXT,
  browser: TEXT,
  'browser-arg': {type: 'string', multiple: true},
  help: {type: 'boolean', short: 'h'}
} as const;

/** Undefined if only help is wanted. */
export function readRequest(args: string[]): Request | undefined {
  const {values, positionals} = parseArgs({args, options: FLAGS, allowPositionals: true});
  const [command, url, ...more] = positionals;
  if (values.help || command === 'help') return undefined;
  if (command !== 'record')
    throw new UsageError(
      "the npm package's only command is record; the others are the native gpulap's"
    );
  if (!url || more.length > 0) throw new UsageError('record takes one URL');
  const {output, html = `${output.replace(/\.json$/, '')}.html`, script} = values;
  if (!output || !html || path.resolve(output) === path.resolve(html))
    throw new UsageError('--output and --html need the names of two different files');
  if (script !== undefined && !existsSync(script))
    throw new UsageError(`there is no script at '${script}'`);
  const target = address(url);
  if (target === pathToFileURL(html).href)
    throw new UsageError('the report would replace the page: give --html another name');
  const frames = count('frames', values.frames, 1);
  return {
    url: target,
    output,
    html,
    headed: values.headed,
    script,
    durationMs: duration(values.duration) ?? (values.headed || script || frames ? undefined : 5000),
    browser: values.browser ?? (process.env.GPULAP_BROWSER || undefined),
    browserArgs: values['browser-arg'] ?? [],
    options: {
      detail: oneOf('detail', values.detail, ['dispatches', 'spans', 'laps', 'frame', 'fence']),
      frameOn: oneOf('frame-on', values['frame-on'], ['tick', 'wait', 'readback', 'submit']),
      every: count('every', values.every, 1),
      overhead: share(values.overhead),
      skip: count('skip', values.skip, 0),
      frames
    }
  };
}
