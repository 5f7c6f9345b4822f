// What is known of a page's buffers, textures and views. No record holds the page's own object.
import type {Holding} from './ledger.js';
import {Tag} from './tags.js';
import type {Watched} from './watched.js';

/** A range of a buffer, or the part of a texture that a view shows. */
export interface Bound {
  readonly of: Resource;
  readonly offset: number;
  /** Negative if they are not known. */
  readonly bytes: number;
  /** Whether setBindGroup gives it a further offset. */
  readonly dynamic: boolean;
}

let lastId = 0;
export const newId = (): number => ++lastId;

/** A buffer or a texture. Views and bind groups hold it, so it lasts while the GPU can reach it. */
export class Resource {
  holding: Holding | undefined;
  /** The ranges that workload.ts has counted in its turn: the first, and the rest by offset. */
  turn = 0;
  offset = 0;
  bytes = 0;
  more: Map<number | string, number> | undefined;

  constructor(
    readonly isTexture: boolean,
    /** Of a buffer, in bytes. */
    readonly size = -1
  ) {}

  range(offset = 0, bytes = this.size - offset, dynamic = false): Bound {
    return {of: this, offset, bytes, dynamic};
  }
}

export const UNKNOWN_BUFFER = new Resource(false).range();
export const UNKNOWN_TEXTURE = new Resource(true).range();

export interface View {
  readonly id: number;
  readonly texture: Texture;
  readonly label: unknown;
  readonly format: string;
  readonly firstMip: number;
  readonly mips: number;
  readonly firstLayer: number;
  readonly layers: number;
}

/** Views that are made again in each frame share a record, if their texture has no more than this. */
const SHARED_VIEWS = 32;

export class Texture extends Resource {
  /** A new one for each label. */
  id = newId();
  label: unknown;
  /** Its device's, if that is known. */
  watched: Watched | undefined;
  isSurface = false;
  readonly format: string;
  readonly width: number;
  readonly height: number;
  readonly layers: number;
  readonly mips: number;
  readonly samples: number;
  readonly isVolume: boolean;
  readonly #views: View[] = [];

  constructor(texture: GPUTexture) {
    super(true);
    this.label = texture.label;
    this.format = texture.format;
    this.width = texture.width;
    this.height = texture.height;
    this.layers = texture.depthOrArrayLayers;
    this.mips = texture.mipLevelCount;
    this.samples = texture.sampleCount;
    this.isVolume = texture.dimension === '3d';
  }

  view(given?: GPUTextureViewDescriptor | null): View {
    const {label = '', format = this.format, dimension, arrayLayerCount} = given ?? {};
    const firstMip = Number(given?.baseMipLevel ?? 0);
    const firstLayer = Number(given?.baseArrayLayer ?? 0);
    const mips = Number(given?.mipLevelCount ?? this.mips - firstMip);
    const usual = dimension === '2d' ? 1 : dimension === 'cube' ? 6 : this.layers - firstLayer;
    const layers = this.isVolume ? this.layers : Number(arrayLayerCount ?? usual);
    for (const view of this.#views)
      if (view.label === label && view.format === format && view.firstMip === firstMip)
        if (view.mips === mips && view.firstLayer === firstLayer && view.layers === layers)
          return view;
    const view = {id: newId(), texture: this, label, format, firstMip, mips, firstLayer, layers};
    if (this.#views.length < SHARED_VIEWS) this.#views.push(view);
    return view;
  }
}

export function bufferOf(buffer: GPUBuffer): Resource {
  return (Tag.get(buffer) as Resource) ?? Tag.set(buffer, new Resource(false, buffer.size));
}

export function textureOf(texture: GPUTexture): Texture {
  return (Tag.get(texture) as Texture) ?? Tag.set(texture, new Texture(texture));
}

/** Undefined for a view that was made before the hooks. A texture stands for a view of all of it. */
export function viewOf(target: object): View | undefined {
  const known = Tag.get(target) as View | Texture | undefined;
  if (known) return known instanceof Texture ? known.view() : known;
  return target instanceof GPUTexture ? textureOf(target).view() : undefined;
}

/** 0 if its format is not known. */
export function bytesOf(watched: Watched, {texture, firstMip, mips, layers}: View): number {
  const {format, isVolume, width, height, samples} = texture;
  return watched.rules.viewBytes(
    watched.name(format),
    isVolume,
    width,
    height,
    layers,
    firstMip,
    mips,
    samples
  );
}
