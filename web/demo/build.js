// Usage: node build.js FOLDER
// Writes the demo's page into the folder that holds raytracer.js and raytracer.wasm.
import {copyFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {buildSync} from 'esbuild';
import {bundlePanels} from '../panels/build.js';

const here = path.dirname(fileURLToPath(import.meta.url));
const site = process.argv[2];

writeFileSync(path.join(site, 'panels.js'), bundlePanels());
buildSync({entryPoints: [path.join(here, 'page.ts')], format: 'esm', outdir: site});
for (const name of ['index.html', 'page.css']) copyFileSync(path.join(here, name), path.join(site, name));
