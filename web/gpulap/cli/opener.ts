// Shows a page in the user's own browser.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {setTimeout as sleep} from 'node:timers/promises';

/** Some openers last as long as the browser does, so only one that fails soon is waited for. */
const PATIENCE_MS = 2000;

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler']
};

/** Returns why it could not. */
export async function showPage(path: string): Promise<string | undefined> {
  const {BROWSER} = process.env;
  const [program = 'xdg-open', ...words] = BROWSER ? [BROWSER] : (OPENERS[process.platform] ?? []);
  const child = spawn(program, [...words, path], {stdio: 'ignore', detached: true});
  const cause = await Promise.race([
    once(child, 'exit').then(
      ([status]) => status !== 0 && 'it failed',
      ({code}: NodeJS.ErrnoException) => (code === 'ENOENT' ? 'No such file or directory' : code)
    ),
    sleep(PATIENCE_MS)
  ]);
  return cause ? `${program} could not open the page (${cause})` : undefined;
}
