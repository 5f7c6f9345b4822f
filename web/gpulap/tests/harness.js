// A server on loopback, and a Chromium that can reach nothing else.
// GPULAP_PACKAGE is the built package's folder, and GPULAP the native command.
import {execFileSync} from 'node:child_process';
import {existsSync, readFileSync} from 'node:fs';
import {createServer} from 'node:http';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {gzipSync} from 'node:zlib';
import {buildSync} from 'esbuild';
import {launchBrowser, openPage} from '../../tests/browser.js';

const here = path.dirname(fileURLToPath(import.meta.url));
const TYPES = {'.js': 'text/javascript', '.wasm': 'application/wasm', '.html': 'text/html'};

export const packageFolder = process.env.GPULAP_PACKAGE;

export const OFFLINE = [
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'
];

/** SwiftShader, with stamps to the nanosecond. */
export const launchPrecise = () =>
  launchBrowser([
    ...OFFLINE,
    '--enable-unsafe-webgpu',
    '--enable-features=Vulkan',
    '--use-vulkan=swiftshader',
    '--use-angle=swiftshader'
  ]);

/** SwiftShader taken for a GPU, with the rounded stamps that users get. */
export async function launchCoarse() {
  const driver = ['/usr/lib/chromium', '/opt/google/chrome']
    .map(folder => `${folder}/vk_swiftshader_icd.json`)
    .find(existsSync);
  process.env.VK_ICD_FILENAMES = driver;
  try {
    return await launchBrowser([
      ...OFFLINE,
      '--enable-features=Vulkan',
      '--use-vulkan=native',
      '--use-angle=vulkan',
      '--ignore-gpu-blocklist',
      '--disable-vulkan-surface',
      '--disable-dawn-features=adapter_blocklist'
    ]);
  } finally {
    delete process.env.VK_ICD_FILENAMES;
  }
}

const bundles = new Map();

function bundle(name) {
  const options = {bundle: true, format: 'esm', external: ['/gpulap/*'], write: false};
  const entryPoints = [`./${name}`];
  if (!bundles.has(name))
    bundles.set(
      name,
      buildSync({...options, absWorkingDir: path.join(here, 'pages'), entryPoints}).outputFiles[0]
        .text
    );
  return bundles.get(name);
}

/** `/` is a page with a module script for each `script` in its query. */
function contentOf({pathname, searchParams}, folders) {
  const [, folder, ...rest] = pathname.split('/');
  if (folder in folders) return readFileSync(path.join(folders[folder], ...rest));
  if (folder) return folder === 'favicon.ico' ? '' : bundle(folder);
  const scripts = searchParams
    .getAll('script')
    .map(src => `<script type="module" src="${src}"></script>`);
  return `<!doctype html><html lang="en"><title>Test</title>${scripts.join('')}<body>`;
}

/** `policy` in a query becomes the content policy. */
export async function serve(moreFolders = {}) {
  const folders = {
    gpulap: path.join(packageFolder, 'dist'),
    modules: path.join(here, '../../node_modules'),
    ...moreFolders
  };
  const server = createServer((request, response) => {
    // Rerun's viewer leaves the ending of this import to a bundler.
    const url = new URL(request.url.replace(/\/re_viewer$/, '$&.js'), 'http://127.0.0.1');
    try {
      const content = contentOf(url, folders);
      response.setHeader('Content-Type', TYPES[path.extname(url.pathname)] ?? 'text/html');
      if (url.searchParams.has('policy'))
        response.setHeader('Content-Security-Policy', url.searchParams.get('policy'));
      response.end(content);
    } catch (error) {
      response.writeHead(404).end(String(error));
    }
  });
  await new Promise(resolve => server.listen(0, '127.0.0.1', resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    url: (scripts = [], query = {}) =>
      `${origin}/?${new URLSearchParams([...scripts.map(src => ['script', src]), ...Object.entries(query)])}`,
    close: () => (server.closeAllConnections(), server.close())
  };
}

/** Runs `use` on a new page, which must raise no exception and get no complaint from WebGPU. */
export async function withPage(browser, url, use, allowed = /$^/) {
  const {page, errors} = await openPage(browser);
  const warnings = [];
  page.on('console', message => message.type() === 'warning' && warnings.push(message.text()));
  await page.route(
    ({hostname}) => hostname !== '127.0.0.1',
    route => route.abort()
  );
  try {
    await page.goto(url);
    const result = await use(page, warnings);
    const faults = [
      ...errors,
      ...warnings.filter(text => /While (calling|encoding|validating)|\[Invalid/.test(text))
    ];
    const unexpected = faults.filter(text => !allowed.test(text));
    if (unexpected.length > 0) throw new Error(unexpected.join('\n'));
    return result;
  } finally {
    await page.context().close();
  }
}

/** Runs `program` in a new page, with the package's exports, those of work.js, and a device. */
export const runWithDevice = (browser, server, program, argument) =>
  withPage(browser, server.url(), async page => {
    const kit = await page.evaluateHandle(async () => {
      const [gpulap, work] = [await import('/gpulap/index.js'), await import('/work.js')];
      const adapter = await navigator.gpu.requestAdapter();
      return {
        ...gpulap,
        ...work,
        device: await adapter.requestDevice(gpulap.withTimestamps(adapter))
      };
    });
    return kit.evaluate(program, argument);
  });

/** Gzipped bytes of what `import 'gpulap/auto'` loads at once, and of the rest for a page. */
export function loadedSizes() {
  const absWorkingDir = path.join(packageFolder, 'dist');
  const options = {bundle: true, format: 'esm', metafile: true, write: false};
  const {inputs} = buildSync({...options, absWorkingDir, entryPoints: ['auto.js']}).metafile;
  const loadedBy = file => [
    file,
    ...inputs[file].imports
      .filter(({kind}) => kind === 'import-statement')
      .flatMap(({path}) => loadedBy(path))
  ];
  const sizeOf = files =>
    [...files].reduce(
      (sum, file) => sum + gzipSync(readFileSync(path.join(absWorkingDir, file))).length,
      0
    );
  const first = sizeOf(new Set(loadedBy('auto.js')));
  return {first, lazy: sizeOf(Object.keys(inputs)) - first};
}

/** What the native command prints for a recording's text, with its hints as npm has them. */
export const nativeReport = (recording, ...flags) =>
  execFileSync(process.env.GPULAP, ['report', ...flags, '-'], {
    input: recording,
    encoding: 'utf8',
    maxBuffer: 1 << 28
  }).replace(/^gpulap report --/gm, 'npx $&');

export const scopeNamed = (summary, name) => summary.scopes.find(scope => scope.name === name);
export const finding = (summary, id) => summary.findings.find(found => found.id === id);
export const passNames = summary =>
  summary.scopes.filter(({kind}) => kind === 'compute' || kind === 'render').map(({name}) => name);
