// Usage: node build.js FOLDER
// Writes panels.js, a module that defines the elements, and page.c, the command's page for reports
// and comparisons. Other builds import bundlePanels and bundlePage.
import {createHash} from 'node:crypto';
import {readFileSync, readdirSync, realpathSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {buildSync, transformSync} from 'esbuild';

const here = path.dirname(fileURLToPath(import.meta.url));
const read = (...names) => readFileSync(path.resolve(here, ...names), 'utf8');

/** The licences of gpulap and of the libraries in the panels, as a comment. */
export function licenceNotices() {
  const lit = ['lit-html', 'lit-element', '@lit/reactive-element'];
  const others = ['uplot', '@dagrejs/dagre', '@dagrejs/graphlib', 'prismjs', 'diff'];
  const notices = [...lit, ...others].map(name => {
    const folder = path.resolve(here, '../node_modules', name);
    const licence = readdirSync(folder).find(file => /^licen[cs]e/i.test(file));
    return `${name} ${JSON.parse(read(folder, 'package.json')).version}\n\n${read(folder, licence)}`;
  });
  return `/*!\ngpulap\n\n${[read('../../LICENSE'), ...notices].join('\n')}*/`;
}

function bundle(entry, format) {
  return buildSync({
    entryPoints: [path.join(here, entry)],
    bundle: true,
    minify: true,
    format,
    target: 'es2022',
    loader: {'.css': 'text'},
    legalComments: 'none',
    banner: {js: licenceNotices()},
    write: false
  }).outputFiles[0].text;
}

/** The text of an ES module with the exports of index.ts. */
export const bundlePanels = () => bundle('index.ts', 'esm');

/** The report's page, on each side of its data: the template that `fillPage` takes. */
export function bundlePage() {
  const script = bundle('page.ts', 'iife');
  const style = transformSync(read('page.css'), {loader: 'css', minify: true}).code;
  const hash = text => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const parts = {script, style, scriptHash: hash(script), styleHash: hash(style)};
  const [head, tail] = read('page.html')
    .split('{{data}}')
    .map(half => half.replace(/{{(\w+)}}/g, (_, name) => parts[name]));
  return {head, tail};
}

function cArray(name, text) {
  const octal = byte => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const pieces = Buffer.from(text)
    .toString('latin1')
    .match(/[^]{1,1000}/g);
  const lines = pieces.map(piece => `"${piece.replace(/[^ -~]|["\\?]/g, octal)}"`);
  return `const char ${name}[] =\n${lines.join('\n')};\n`;
}

if (realpathSync(process.argv[1] ?? here) === fileURLToPath(import.meta.url)) {
  const {head, tail} = bundlePage();
  const write = (name, text) => writeFileSync(path.join(process.argv[2], name), text);
  write('panels.js', bundlePanels());
  write('page.c', cArray('lap_page_head', head) + cArray('lap_page_tail', tail));
}
