// Six workers that run a job at once: two each from an address, from a blob and inside a worker.
const address = `${location.origin}/worker.js`;
const blob = code => URL.createObjectURL(new Blob([code], {type: 'text/javascript'}));
const sources = [
  address,
  blob(await (await fetch(address)).text()),
  blob(`new Worker('${address}', {type: 'module'}).onmessage = () => postMessage(0);`)
];
globalThis.workers = [...sources, ...sources].map(source => new Worker(source, {type: 'module'}));
await Promise.all(
  globalThis.workers.map(worker => new Promise(resolve => (worker.onmessage = resolve)))
);
globalThis.done = true;
