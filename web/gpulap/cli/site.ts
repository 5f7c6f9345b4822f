// Serves a folder, or an HTML file and what it refers to, on loopback.
import {randomBytes} from 'node:crypto';
import {once} from 'node:events';
import {statSync} from 'node:fs';
import {createServer, type IncomingMessage, type ServerResponse} from 'node:http';
import type {AddressInfo} from 'node:net';
import path from 'node:path';
import sirv from 'sirv';
import type {Target} from './request.js';

export interface Site {
  url: string;
  /** The name for an address of the site's, which is the same in every run. Others stay as they are. */
  nameOf(text: string): string;
  close(): void;
}

type Handler = (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

const pathOf = ({name, query}: Target): string => name.slice(0, name.length - query.length);
const isA = (file: string, kind: 'isFile' | 'isDirectory'): boolean =>
  statSync(file, {throwIfNoEntry: false})?.[kind]() ?? false;

/** Throws if it cannot be a page. */
export function checkSite(target: Target): void {
  if (target.kind === 'url' && !URL.canParse(target.name))
    throw new Error(`'${target.name}' is not a complete URL`);
  if (target.kind === 'folder' && !isA(path.join(pathOf(target), 'index.html'), 'isFile'))
    throw new Error(
      `${pathOf(target)} has no index.html: name an HTML file, or for recordings use npx gpulap compare`
    );
}

/** Answers for the paths that begin with `prefix`. */
function mount(prefix: string, folder: string): Handler {
  const serve = sirv(folder, {dev: true, extensions: ['html']});
  return (request, response, next) => {
    const {url = ''} = request;
    if (!url.startsWith(`${prefix}/`)) return next();
    request.url = url.slice(prefix.length);
    serve(request, response, () => ((request.url = url), next()));
  };
}

/** From the folder itself up to the root. */
function lineOf(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...lineOf(parent)];
}

/**
 * The page's folder is the site's root, and packages are found above it as Node finds them. A file
 * may also refer to others beside its folder, so it is opened at its own path, under a secret name
 * that keeps the machine's other users from the rest.
 */
export async function openSite(target: Target): Promise<Site> {
  if (target.kind === 'url') return {url: target.name, nameOf: text => text, close() {}};
  const whole = path.resolve(pathOf(target));
  const folder = target.kind === 'file' ? path.dirname(whole) : whole;
  const packages = lineOf(folder).map(each => path.join(each, 'node_modules'));
  const handlers = [
    mount('', folder),
    ...packages.filter(each => isA(each, 'isDirectory')).map(each => mount('/node_modules', each))
  ];
  let [start, secret] = ['/', ''];
  if (target.kind === 'file') {
    const top = lineOf(folder).find(each => lineOf(process.cwd()).includes(each)) ?? folder;
    const root = top === path.dirname(top) ? folder : top;
    secret = `/${randomBytes(12).toString('hex')}`;
    handlers.unshift(mount(secret, root));
    start = [secret, ...path.relative(root, whole).split(path.sep).map(encodeURI)].join('/');
    start = start.replace(/[?#]/g, encodeURIComponent);
  }

  const server = createServer((request, response) => {
    // Another name would be that of some other site, which had been pointed at this address.
    const queue = request.headers.host === host && !isHidden(request) ? [...handlers] : [];
    const next = (): void => {
      const handler = queue.shift();
      if (handler) handler(request, response, next);
      else response.writeHead(404).end();
    };
    next();
  });
  const isHidden = ({url = ''}: IncomingMessage): boolean =>
    !url.startsWith(`${secret || '/node_modules'}/`) && /^[^?]*\/(\.|%2e)/i.test(url);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: `http://${host}${start}${target.query}`,
    nameOf: text =>
      text === `http://${host}${start}`
        ? pathOf(target)
        : text.replaceAll(`http://${host}${secret}/`, '').replaceAll(`http://${host}/`, '/'),
    close: () => (server.closeAllConnections(), void server.close())
  };
}
