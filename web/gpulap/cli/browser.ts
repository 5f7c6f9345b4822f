// Finds the user's browser, and starts it with a profile of its own.
import {existsSync} from 'node:fs';
import path from 'node:path';
import type {Browser} from 'playwright-core';
import type {Request} from './options.js';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge'
];

function installedBrowser(): string | undefined {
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
    ...['Chromium', 'Google Chrome', 'Microsoft Edge'].map(
      name => `/Applications/${name}.app/Contents/MacOS/${name}`
    ),
    ...['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'].flatMap(
      file => windows.map(folder => path.join(folder, file))
    )
  ].find(existsSync);
}

/** The first lets Linux and software devices have WebGPU. The second stops stamps being rounded. */
function flags(): string[] {
  const always = ['--enable-unsafe-webgpu', '--enable-webgpu-developer-features', '--disable-quic'];
  if (process.platform !== 'linux') return always;
  const hasGpu = existsSync('/dev/dri') || existsSync('/dev/nvidiactl');
  const drawing = hasGpu
    ? ['--use-angle=vulkan']
    : ['--use-vulkan=swiftshader', '--use-angle=swiftshader'];
  return [...always, '--enable-features=Vulkan', ...drawing];
}

export async function launch(request: Request): Promise<Browser> {
  const executablePath = request.browser ?? installedBrowser();
  if (!executablePath)
    throw new Error('found no Chromium, Chrome or Edge: install one, or give --browser');
  if (!existsSync(executablePath)) throw new Error(`there is no browser at '${executablePath}'`);
  if (
    request.headed &&
    process.platform === 'linux' &&
    !process.env.DISPLAY &&
    !process.env.WAYLAND_DISPLAY
  )
    throw new Error('--headed needs a display');
  // It takes a second to load, which help and refusals need not wait for.
  const {chromium} = await import('playwright-core');
  return chromium.launch({
    executablePath,
    headless: !request.headed,
    args: [...flags(), ...request.browserArgs],
    // Chromium has no sandbox for root.
    chromiumSandbox: process.getuid?.() !== 0,
    // A signal ends the recording, which needs the browser for a moment more.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false
  });
}
