// A script's command, from one quoted line. No shell runs it, so it means the same on every system.
import {accessSync, constants, existsSync} from 'node:fs';
import type {Target} from './request.js';
import type {Command} from './run.js';

/** A backslash stays before what can follow it in a Windows path. */
const ESCAPED = /\\([^\w\-+=.:/@%\u0080-\uffff])/y;
const PIECES: [RegExp, (text: string) => string][] = [
  [/'([^']*)'/y, text => text],
  [/"((?:[^"\\]|\\[^])*)"/y, text => text.replace(/\\(["\\$`])/g, '$1')],
  [ESCAPED, text => text],
  [/([^\s'"|&;<>`$])/y, text => text]
];

function split(line: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  for (let at = 0; at <= line.length;) {
    const piece = PIECES.find(([pattern]) => ((pattern.lastIndex = at), pattern.test(line)));
    if (piece) {
      const [pattern, unquote] = piece;
      pattern.lastIndex = at;
      word = (word ?? '') + unquote(pattern.exec(line)?.[1] ?? '');
      at = pattern.lastIndex;
      continue;
    }
    const mark = line[at++] ?? ' ';
    if (`'"`.includes(mark)) throw new Error(`'${line}' has a quote that is not closed`);
    if (mark.trim())
      throw new Error(`'${line}' is not run by a shell, so quote its ${mark} or put the command in a script`);
    if (word !== undefined) words.push(word);
    word = undefined;
  }
  return words;
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return process.platform !== 'win32' || /\.(exe|cmd|bat)$/i.test(file);
  } catch {
    return false;
  }
}

/** One word is far more often a page that is not there than a program. */
function refuseLoneWord(name: string): never {
  if (/\.[cm]?[jt]s$/.test(name) && existsSync(name))
    throw new Error(`${name} is a script: give its command, such as node ${name}`);
  if (name.endsWith('.json') && existsSync(name))
    throw new Error(`${name} is not a page or a script; npx gpulap compare takes recordings and baselines`);
  throw new Error(
    `'${name}' is neither a URL that begins with http:// or https://, a folder, an HTML file, ` +
      'nor a command such as node app.mjs'
  );
}

/** Throws if it is none. Words such as NAME=value may lead a line. */
export function commandOf({name, line, words: given}: Target): Command {
  if (line === null) return {words: given, environment: {}};
  if (!/\s/.test(name) && !isProgram(name)) refuseLoneWord(name);
  const words = split(line);
  const environment: Record<string, string> = {};
  for (let pair; (pair = /^([a-z_]\w*)=(.*)/is.exec(words[0] ?? '')); words.shift())
    environment[pair[1] ?? ''] = pair[2] ?? '';
  if (!words[0]) throw new Error(`'${line}' names no program`);
  return {words, environment};
}
