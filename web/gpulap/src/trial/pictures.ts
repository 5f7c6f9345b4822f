// Takes a copy of each picture that a page draws on a canvas in a checking run.
import {withMember, type Hook} from '../hooks/patch.js';
import {asOwn} from '../own.js';
import {after} from './after.js';
import {StepKind} from './messages.js';
import {numberOf, streams, type Stream} from './stream.js';
import {texelBytes} from './transfers.js';

const ROW_ALIGNMENT = 256;
/** A texture can outlast the task that got it, until the browser next shows the page. */
const LINGER_MS = 100;

interface Canvas {
  name: string;
  stream: Stream | undefined;
  /** The one that is being drawn. */
  picture?: Picture;
}

/** Those that have not been sent. */
const owed = new Set<Picture>();

function tellOwed(stream: Stream): void {
  const frames = [...owed].filter(picture => picture.stream === stream).map(({frame}) => frame);
  stream.tell({kind: 'owed', frames});
}

/** Ahead of the page's other tasks, where the runtime can do that. */
function afterThisTask(call: () => void): void {
  const {scheduler} = globalThis as {scheduler?: {postTask(call: () => void, how: object): unknown}};
  if (scheduler) scheduler.postTask(call, {priority: 'user-blocking'});
  else setTimeout(call);
}

/** Pictures are sent in the order in which they were drawn. */
let sending = Promise.resolve();

class Picture {
  inFirstTask = true;
  #drawnInFirstTask = false;
  #isClosed = false;
  readonly #rows;
  readonly #buffer: GPUBuffer;
  /** Whether each copy was made. */
  readonly #copies: Promise<boolean>[] = [];

  constructor(
    readonly stream: Stream,
    readonly texture: GPUTexture,
    readonly frame: number,
    private readonly name: string
  ) {
    const {format, width, height} = texture;
    const bytes = texelBytes(stream.watched, format);
    const rowBytes = Math.ceil((width * bytes) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    this.#rows = {format, width, height, texelBytes: bytes, rowBytes};
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    this.#buffer = asOwn(() => stream.watched.device.createBuffer({size: rowBytes * height, usage}));
    owed.add(this);
    tellOwed(stream);
    afterThisTask(() => {
      this.inFirstTask = false;
      setTimeout(() => this.close(), LINGER_MS);
    });
  }

  /**
   * A page can end a texture's life at any moment, so it is copied after all that may have drawn on
   * it. Once it is dead the copy is refused, and the buffer keeps the last one.
   */
  copy(): void {
    if (this.#isClosed) return;
    const {device} = this.stream.watched;
    const {width, height, rowBytes} = this.#rows;
    this.#drawnInFirstTask ||= this.inFirstTask;
    asOwn(() => {
      device.pushErrorScope('validation');
      const encoder = device.createCommandEncoder();
      const to = {buffer: this.#buffer, bytesPerRow: rowBytes};
      encoder.copyTextureToBuffer({texture: this.texture}, to, [width, height]);
      device.queue.submit([encoder.finish()]);
      this.#copies.push(device.popErrorScope().then(error => !error, () => false));
    });
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    const {stream, frame} = this;
    const [resource, source] = [numberOf(this.#buffer), numberOf(this.texture)];
    stream.add([{kind: StepKind.copyPicture, resource, source, rows: this.#rows}]);
    const mapped = asOwn(() => this.#buffer.mapAsync(GPUMapMode.READ));
    sending = Promise.allSettled([sending, mapped])
      .then(() => this.#send())
      .catch(() => stream.tell({kind: 'gap', frame, reason: 'a canvas could not be read'}))
      .then(() => {
        asOwn(() => this.#buffer.destroy());
        stream.add([{kind: StepKind.forget, resource}]);
        owed.delete(this);
        tellOwed(stream);
      });
  }

  async #send(): Promise<void> {
    const wasCopied = (await Promise.all(this.#copies)).includes(true);
    if (!wasCopied && !this.#drawnInFirstTask) return;
    if (!wasCopied) throw new Error('no copy was made');
    const bytes = asOwn(() => this.#buffer.getMappedRange());
    // Engines also get the texture just to learn its size.
    if (!this.#drawnInFirstTask && !new Uint8Array(bytes).some(Boolean)) return;
    const place = {resource: numberOf(this.#buffer), offset: 0};
    this.stream.tellOutput({name: this.name, presented: true, frame: this.frame, ...place}, bytes);
  }
}

/** Resolves when every picture that was begun has been sent. */
export function finishPictures(): Promise<void> {
  for (const picture of owed) picture.close();
  return sending;
}

export function hookPictures(hook: Hook): void {
  if (typeof GPUCanvasContext === 'undefined') return;
  const canvases = new WeakMap<object, Canvas>();
  let count = 0;
  hook<GPUCanvasContext, [GPUCanvasConfiguration]>(
    GPUCanvasContext.prototype,
    'configure',
    real =>
      function (given) {
        const {usage = GPUTextureUsage.RENDER_ATTACHMENT, device} = given;
        real.call(this, withMember(given, 'usage', usage | GPUTextureUsage.COPY_SRC));
        const name = canvases.get(this)?.name ?? (++count > 1 ? `canvas ${count}` : 'canvas');
        canvases.set(this, {name, stream: streams.get(device)});
      }
  );
  after(hook, GPUCanvasContext.prototype, 'getCurrentTexture', (context, texture: GPUTexture) => {
    const canvas = canvases.get(context);
    if (!canvas?.stream || (canvas.picture?.texture === texture && canvas.picture.inFirstTask)) return;
    canvas.picture?.close();
    const {frame} = canvas.stream;
    if (frame !== undefined) canvas.picture = new Picture(canvas.stream, texture, frame, canvas.name);
  });
  for (const method of ['submit', 'writeTexture', 'copyExternalImageToTexture'])
    after(hook, GPUQueue.prototype, method, queue => {
      for (const picture of owed) if (picture.stream === streams.get(queue)) picture.copy();
    });
}
