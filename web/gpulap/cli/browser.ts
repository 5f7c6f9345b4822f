// Finds the user's browser, and starts it with a profile of its own.
import {existsSync} from 'node:fs';
import {homedir} from 'node:os';
import path from 'node:path';
import type {Browser} from 'playwright-core';
import type {Settings} from './request.js';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge'
];
const WINDOWS_FILES = [
  'Chromium/Application/chrome.exe',
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe'
];

/** In order of preference. */
function installedBrowsers(): string[] {
  const {PATH = '', PROGRAMFILES, LOCALAPPDATA} = process.env;
  const windows = [PROGRAMFILES, process.env['PROGRAMFILES(X86)'], LOCALAPPDATA].filter(
    folder => folder !== undefined
  );
  return [
    ...NAMES.flatMap(name =>
      PATH.split(path.delimiter)
        .filter(Boolean)
        .map(folder => path.join(folder, name))
    ),
    ...['Chromium', 'Google Chrome', 'Microsoft Edge'].flatMap(name =>
      ['', homedir()].map(home => `${home}/Applications/${name}.app/Contents/MacOS/${name}`)
    ),
    ...WINDOWS_FILES.flatMap(file => windows.map(folder => path.join(folder, file)))
  ].filter(existsSync);
}

export const installedBrowser = (): string | undefined => installedBrowsers()[0];

/** The first lets Linux and software devices have WebGPU. The second stops stamps being rounded. */
export function browserFlags(): string[] {
  const always = ['--enable-unsafe-webgpu', '--enable-webgpu-developer-features', '--disable-quic'];
  if (process.platform !== 'linux') return always;
  // A virtual machine's display adapter has no node to render with.
  const hasGpu = ['/dev/dri/renderD128', '/dev/dri/renderD129', '/dev/nvidiactl'].some(existsSync);
  const drawing = hasGpu
    ? ['--use-angle=vulkan']
    : ['--use-vulkan=swiftshader', '--use-angle=swiftshader'];
  return [...always, '--enable-features=Vulkan', ...drawing];
}

export async function launch(settings: Settings): Promise<Browser> {
  const named = settings.browser ?? (process.env.GPULAP_BROWSER || undefined);
  if (named !== undefined && !existsSync(named))
    throw new Error(`there is no browser at '${named}'`);
  const candidates = named ? [named] : installedBrowsers();
  if (candidates.length === 0)
    throw new Error('found no Chromium, Chrome or Edge: install one, or give --browser');
  if (
    settings.headed &&
    process.platform === 'linux' &&
    !process.env.DISPLAY &&
    !process.env.WAYLAND_DISPLAY
  )
    throw new Error('--headed needs a display; where there is none, put xvfb-run -a before the command');
  // It takes a second to load, which help and refusals need not wait for.
  const {chromium} = await import('playwright-core');
  const options = {
    headless: !settings.headed,
    args: [...browserFlags(), ...settings.browserArgs],
    // Chromium has no sandbox for root.
    chromiumSandbox: process.getuid?.() !== 0,
    // A signal ends the recording, which needs the browser for a moment more.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false
  };
  // One that is installed may not start, as where only another is allowed its sandbox.
  const failures: string[] = [];
  for (const executablePath of candidates) {
    try {
      return await chromium.launch({...options, executablePath});
    } catch (error) {
      const {message} = error as Error;
      const said = /\[err\] (.*)/.exec(message)?.[1] ?? message.replace(/^browserType.launch: /, '');
      failures.push(`${executablePath} did not start: ${said}`);
    }
  }
  throw new Error(failures[0]);
}
