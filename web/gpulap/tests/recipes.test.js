// The manual's workflows for a web project, run as GitHub's runner would run them.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {mkdtempSync, readFileSync} from 'node:fs';
import path from 'node:path';
import {test} from 'node:test';
import {block} from '../../tests/manual.js';
import {inProject, project, QUIET, start, unpacked, writeFiles} from './project.js';

const SHADER_TEXT = '1664525u';
const ENVIRONMENT = {npm_config_prefer_offline: 'true', npm_config_audit: 'false'};

/** With the system's Python, as tests/docs reads the other workflows. */
function load(input) {
  const code = 'import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)';
  const env = {...process.env, PATH: `/usr/bin:${process.env.PATH}`};
  return JSON.parse(execFileSync('python3', ['-c', code], {input, env}));
}

const git = (...args) =>
  execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=', ...args], {cwd: project});

function commit(passes) {
  writeFiles({
    'site/index.html': `<!doctype html><script type="module">
      import {animate, makeKernel, requestDevice} from '/work.js';
      const kernel = makeKernel(await requestDevice());
      animate(Infinity, () => ${JSON.stringify(passes)}.forEach(label => kernel.run({label})));
    </script>`
  });
  git('add', '.');
  git('commit', '--quiet', '--no-gpg-sign', '--message', passes.join());
}

/** With the browser kept to this machine, and with `more` options, which override the step's. */
function shell(line, folder, more = '', environment = {}) {
  const options = `${QUIET.map(flag => `'${flag}'`).join(' ')} ${more}`;
  const script = `npx() { command npx --no "$@" ${options}; }; ${line}`;
  return start('bash', ['-e', '-c', script], {...ENVIRONMENT, ...environment}, folder);
}

/** Returns the last step's status, the summary, and each artifact's text. */
async function follow(name, more) {
  const workspace = mkdtempSync(inProject('runner-'));
  const inWorkspace = (file = '') => path.join(workspace, file);
  const summary = `${workspace}.md`;
  const result = {status: 0, artifacts: []};
  for (const step of Object.values(load(block(name)).jobs)[0].steps) {
    if (step.uses?.startsWith('actions/checkout@')) {
      git('clone', '--quiet', '.', inWorkspace(step.with?.path));
    } else if (step.uses?.startsWith('actions/upload-artifact@')) {
      assert.ok(result.status !== 1 && result.status !== 2, result.stderr);
      result.artifacts.push(readFileSync(inWorkspace(step.with.path), 'utf8'));
    } else {
      assert.equal(result.status, 0, result.stderr);
      const folder = inWorkspace(step['working-directory']);
      Object.assign(result, await shell(step.run, folder, more, {GITHUB_STEP_SUMMARY: summary}));
    }
  }
  return {...result, summary: readFileSync(summary, 'utf8')};
}

function assertNoSource(...texts) {
  for (const text of texts) assert.ok(!unpacked(text).includes(SHADER_TEXT));
}

const manifest = JSON.parse(readFileSync(inProject('package.json')));
writeFiles({
  'site/work.js': readFileSync(new URL('pages/work.js', import.meta.url)),
  '.gitignore': 'node_modules\ndist\nrunner-*\n',
  'package.json': JSON.stringify({...manifest, scripts: {build: 'cp -r site dist'}})
});
git('init', '--quiet');
assert.ok(readFileSync(inProject('site/work.js')).includes(SHADER_TEXT));
commit(['blur']);

test('the gate on counts fails a pull request that adds a pass', async () => {
  const saved = await shell(`npm run build && ${block('ci.sh.2')}`, project);
  assert.equal(saved.status, 0, saved.stderr);
  commit(['blur', 'bloom']);
  const {status, stderr, summary, artifacts} = await follow('ci.yaml.2');
  assert.equal(status, 3, stderr);
  assert.match(summary, /^\|.*dispatches.*\b20\b.*\b40\b/m);
  assertNoSource(summary, ...artifacts, readFileSync(inProject('counts.json'), 'utf8'));
});

test('the gate on times judges the pull request against its base', async () => {
  const {status, stderr, summary, artifacts} = await follow('ci.yaml.3', '--rounds 1 --frames 3');
  assert.equal(status, 4, stderr);
  assert.match(summary, /^\| bloom .* added[^]*^\| blur /m);
  assertNoSource(summary, ...artifacts);
});
