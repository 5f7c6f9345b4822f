// The package for Node.js and Deno, and for tests. It is CommonJS, which `import`, `require` and
// `--require` all take.
import {writeFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import globals from 'globals';

const source = fileURLToPath(new URL('src/script', import.meta.url));

const scriptHost = {
  name: 'script host',
  setup: bundler =>
    bundler.onResolve({filter: /^\.+\/host\.js$/}, () => ({path: path.join(source, 'host.ts')}))
};

const classes = Object.keys(globals.browser).filter(name => name.startsWith('GPU'));

/** `bundle` takes esbuild's options. */
export async function bundleForScripts(bundle, dist) {
  const options = {
    platform: 'node',
    format: 'cjs',
    packages: 'external',
    external: ['./overlay.js'],
    inject: ['webgpu.ts', 'runtime.ts'].map(file => path.join(source, file)),
    define: {
      ...Object.fromEntries(classes.map(name => [name, `webgpuClasses.${name}`])),
      'navigator.userAgent': 'runtimeName',
      requestAnimationFrame: 'askForNoTick'
    },
    plugins: [scriptHost]
  };
  const entryPoints = {script: 'src/script/index.ts', test: 'cli/testing/index.ts'};
  await bundle({...options, entryPoints, outdir: dist, outExtension: {'.js': '.cjs'}});
  writeFileSync(
    path.join(dist, 'script-auto.cjs'),
    "exports.session = globalThis.gpulap = require('./script.cjs').watch();\n"
  );
}
