// Deno lets a script do nothing that its flags do not allow. gpulap's part in it needs to read one
// variable, to write in one folder, and in a trial to read one file.
import path from 'node:path';
import {VARIABLE, type Settings} from '../src/script/settings.js';

/** The subcommands that take permissions. A script's name alone means `run`. */
const RUNNERS = ['run', 'test', 'bench', 'serve'];
const SCRIPT = /^-|\.[cm]?[jt]sx?$|^(npm|jsr|https?|file):/;
/** Flags whose value may be the next word. */
const WITH_VALUE =
  /^(-[cL]|--(cert|conditions|config|cpu-prof-\w+|ext|filter|host|import|import-map|location|log-level|minimum-dependency-age|port|preload|require|seed))$/;

/** Deno's own flags, which end at the script's name; `test` and `bench` take more after it. */
function flagsOf(subcommand: string, words: string[]): string[] {
  const anywhere = subcommand === 'test' || subcommand === 'bench';
  const end = words.findIndex((word, at) =>
    anywhere ? word === '--' : !word.startsWith('-') && !WITH_VALUE.test(words[at - 1] ?? '')
  );
  return words.slice(0, end < 0 ? undefined : end);
}

/** A list would narrow a flag that has none, or take the place of a configuration's set. */
function wouldNarrow(flags: string[], name: string, letter: string): boolean {
  const whole = new RegExp(
    `^(--allow-(all|${name})$|--permission-set|-[A-Za-z]*([AP]|${letter}(?!=)))`
  );
  return flags.some(flag => whole.test(flag));
}

/** The command with those permissions added, if it runs a script in Deno. */
export function allowRecording(words: string[], {folder, trial}: Settings): string[] {
  const [program = '', ...rest] = words;
  if (!/^deno(\.exe|\.cmd)?$/i.test(path.basename(program))) return words;
  const first = rest.findIndex(word => !/^(-q|--quiet|--unstable.*)$/.test(word));
  const named = RUNNERS.includes(rest[first] ?? '');
  if (!named && !SCRIPT.test(rest[first] ?? '')) return words;
  const at = named ? first + 1 : 0;
  const flags = flagsOf(rest[first] ?? '', rest.slice(at));
  const allow = (name: string, letter: string, what?: string): string[] =>
    !what || wouldNarrow(flags, name, letter) ? [] : [`--allow-${name}=${what.replaceAll(',', ',,')}`];
  const added = [
    ...allow('env', 'E', VARIABLE),
    ...allow('write', 'W', folder),
    ...allow('read', 'R', trial)
  ];
  return [program, ...rest.slice(0, at), ...added, ...rest.slice(at)];
}
