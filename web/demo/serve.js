// Usage: node serve.js FOLDER [PORT]
// Serves the files directly in a folder, on loopback.
import {readFileSync, readdirSync, realpathSync} from 'node:fs';
import {createServer} from 'node:http';
import path from 'node:path';
import {fileURLToPath} from 'node:url';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.wasm': 'application/wasm'
};

// An isolated page gets a finer CPU clock.
const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp'
};

/** Port 0 takes any that is free. */
export async function serve(folder, port = 0) {
  const server = createServer((request, response) => {
    const name = request.url.split('?')[0].slice(1) || 'index.html';
    const type = TYPES[path.extname(name)];
    if (!type || !readdirSync(folder).includes(name)) return response.writeHead(404).end();
    response.writeHead(200, {'Content-Type': type, 'Cache-Control': 'no-store', ...ISOLATION});
    response.end(readFileSync(path.join(folder, name)));
  });
  await new Promise((resolve, reject) => server.on('error', reject).listen(port, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => (server.closeAllConnections(), server.close())
  };
}

if (realpathSync(process.argv[1] ?? '.') === fileURLToPath(import.meta.url)) {
  const [folder, port = '0'] = process.argv.slice(2);
  try {
    const {url} = await serve(folder, Number(port));
    console.log(`Open ${url} in a browser with WebGPU. Ctrl-C stops the server.`);
  } catch (error) {
    console.error(`gpulap: cannot serve on port ${port}: ${error.message}`);
    process.exitCode = 1;
  }
}
