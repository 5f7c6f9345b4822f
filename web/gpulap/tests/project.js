// The package as a user gets it: packed, and installed in a fresh project outside the checkout.
import {execFile, execFileSync} from 'node:child_process';
import {mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {gunzipSync} from 'node:zlib';
import {OFFLINE, packageFolder} from './harness.js';

export const project = realpathSync(mkdtempSync(path.join(tmpdir(), 'gpulap-project-')));
process.once('exit', () => rmSync(project, {recursive: true}));

export const inProject = name => path.join(project, name);

/** Takes each file's text by its path in the project. */
export function writeFiles(files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(inProject(name)), {recursive: true});
    writeFileSync(inProject(name), text);
  }
}

const npm = (...args) =>
  execFileSync('npm', [...args, '--silent'], {cwd: project, encoding: 'utf8'}).trim();

writeFiles({'package.json': '{"type": "module"}'});
export const tarball = inProject(npm('pack', packageFolder));
npm('install', '--prefer-offline', '--no-audit', '--ignore-scripts', tarball);

export const COMMAND = inProject('node_modules/.bin/gpulap');
/** Options that keep the command's browser to this machine. */
export const QUIET = OFFLINE.map(flag => `--browser-arg=${flag}`);

/**
 * Adds Node.js's webgpu package, and scripts/work.cjs in both kinds of module. Returns the variables
 * that give a command Deno and lavapipe. PROGRAMS is the folder that scripts/get-programs.sh prints.
 */
export function installRuntimes() {
  const {PROGRAMS, PATH} = process.env;
  symlinkSync(path.join(PROGRAMS, 'node_modules/webgpu'), inProject('node_modules/webgpu'));
  const work = readFileSync(new URL('scripts/work.cjs', import.meta.url), 'utf8');
  writeFiles({'work.cjs': work, 'work.mjs': work.replace('exports.open =', 'export')});
  return {
    PATH: [PATH, path.join(PROGRAMS, 'conda/bin')].join(path.delimiter),
    VK_ICD_FILENAMES: path.join(PROGRAMS, 'lavapipe.json'),
    MESA_SHADER_CACHE_DIR: inProject('shaders'),
    DENO_DIR: inProject('deno'),
    DENO_NO_UPDATE_CHECK: '1'
  };
}

/** The promise has the process as `child`. A signal that ended it is its status. */
export function start(program, args, env = {}, cwd = project) {
  let child;
  const ended = new Promise(resolve => {
    const options = {cwd, env: {...process.env, ...env}, timeout: 500_000, maxBuffer: 1 << 28};
    child = execFile(program, args, options, (error, stdout, stderr) =>
      resolve({status: error ? (error.code ?? error.signal) : 0, stdout, stderr})
    );
  });
  return Object.assign(ended, {child});
}

/** A page's text, with its packed data in the clear. */
export const unpacked = text =>
  text.replace(/H4sI[\w+/=]{16,}/g, packed => gunzipSync(Buffer.from(packed, 'base64')).toString());
