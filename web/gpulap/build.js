// Usage: node build.js WASM_BUILD YAJL_LICENCE OUT
// Fills OUT with the package, ready for `npm pack`. scripts/build-npm.sh runs it.
import {execFileSync} from 'node:child_process';
import {chmodSync, copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import zopfli from '@gfx/zopfli';
import {build, buildSync} from 'esbuild';
import {bundlePage, licenceNotices} from '../panels/build.js';
import {innerNames, renameExports} from './build-names.js';
import {bundleForScripts} from './build-script.js';

const here = path.dirname(fileURLToPath(import.meta.url));
const [wasmBuild, yajlLicence, out] = process.argv.slice(2).map(name => path.resolve(name));
const dist = path.join(out, 'dist');

/** Zopfli's gzip is a twentieth smaller than zlib's. */
const pack = async wasm =>
  Buffer.from(await zopfli.gzipAsync(wasm, {numiterations: 10})).toString('base64');
const [timing, trials, reporting] = ['timing.wasm', 'trials.wasm', 'reporting.wasm'].map(name =>
  readFileSync(path.join(wasmBuild, 'src/web', name))
);
// A page that imports the package gets timing.js. All else gets the build that can swap shaders.
const packed = {'timing.wasm': await pack(trials), 'reporting.wasm': await pack(reporting)};

/** Bundled apart, or the helpers for its CommonJS libraries would join what every page loads. */
const bundleOverlay = file =>
  buildSync({
    entryPoints: [file],
    bundle: true,
    format: 'esm',
    target: 'es2022',
    loader: {'.css': 'text'},
    external: ['./reporting.js'],
    legalComments: 'none',
    banner: {js: licenceNotices()},
    write: false
  }).outputFiles[0].text;

/** Gives each `built:` import its default export. WebAssembly is inlined, which suits any bundler. */
const supply = values => ({
  name: 'built',
  setup(bundler) {
    bundler.onResolve({filter: /^built:/}, ({path: name}) => ({
      path: name.slice(6),
      namespace: 'built'
    }));
    bundler.onLoad({filter: /./, namespace: 'built'}, ({path: name}) => ({
      contents: `export default ${JSON.stringify(values[name] ?? packed[name])}`
    }));
    bundler.onLoad({filter: /src[\\/]overlay\.ts$/}, file => ({contents: bundleOverlay(file.path)}));
  }
});

/** What loads first gzips best as two files: all its code in one, and its base64 in the other. */
const twoFiles = {
  name: 'two files',
  setup(bundler) {
    bundler.onResolve({filter: /^built:timing/}, () => ({path: './timing.js', external: true}));
    // Code that it shared with the reports would be split off, so they get a copy.
    bundler.onResolve({filter: /^\.\/(wasm|host)\.js$/}, ({path: name, importer}) =>
      importer.endsWith('reporting.ts')
        ? {path: path.join(here, 'src', name.replace(/js$/, 'ts')), suffix: '?reporting'}
        : undefined
    );
  }
};

const bundle = (options, values = {}) =>
  build({
    absWorkingDir: here,
    bundle: true,
    minify: true,
    target: 'es2022',
    format: 'esm',
    legalComments: 'inline',
    ...options,
    plugins: [...(options.plugins ?? []), supply(values)]
  });

rmSync(dist, {recursive: true, force: true});
mkdirSync(dist, {recursive: true});
const page = bundlePage();
const {mangleCache} = await bundle(
  {
    entryPoints: ['src/index.ts', 'src/auto.ts', 'src/live.ts'],
    splitting: true,
    outdir: dist,
    mangleProps: innerNames(timing),
    mangleCache: {},
    plugins: [twoFiles]
  },
  {page}
);
writeFileSync(
  path.join(dist, 'timing.js'),
  `export default "${await pack(renameExports(timing, mangleCache))}"`
);

// Under `gpulap record` it is the command that reports.
const injected = await bundle({
  entryPoints: ['src/injected.ts'],
  format: 'iife',
  globalName: 'gpulap',
  external: ['./reporting.js', './page.js', './overlay.js'],
  write: false
});
await bundle(
  {
    entryPoints: {cli: 'cli/main.ts', 'cli-worker': 'cli/worker.ts'},
    platform: 'node',
    packages: 'external',
    minify: false,
    outdir: dist
  },
  {injected: injected.outputFiles[0].text}
);
chmodSync(path.join(dist, 'cli.js'), 0o755);
copyFileSync(path.join(wasmBuild, 'bin/gpulap.wasm'), path.join(dist, 'cli.wasm'));
copyFileSync(yajlLicence, path.join(dist, 'cli.wasm.LICENSE-YAJL'));

await bundleForScripts(
  options => bundle(options, {page, injected: injected.outputFiles[0].text}),
  dist
);

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
execFileSync(process.execPath, [tsc, '--project', here, '--outDir', path.join(dist, 'types')], {
  stdio: 'inherit'
});
for (const file of ['package.json', 'README.md', '../../LICENSE'])
  copyFileSync(path.join(here, file), path.join(out, path.basename(file)));
cpSync(path.join(here, '../../examples/web'), path.join(out, 'example'), {recursive: true});
