// Has C work out a pass's setup, and its name if it has no label. Most passes are like one of the
// frame before, so the answers are kept, in a tree that goes by all that they were worked out from.
import {viewOf, type View} from './resources.js';
import type {Watched} from './watched.js';
import {POP, WORK, type Workload} from './workload.js';

/** Past this, the tree is begun again. */
const MOST_NODES = 4096;

/** Values of the C enum of this name, in src/web/setups.c. */
const Role = {resolve: -3, color: -4, depth: -5} as const;

export interface Attachment {
  readonly role: number;
  /** Undefined if it was made before the hooks. */
  readonly view: View | undefined;
  readonly label: unknown;
}

function attach(all: Attachment[], role: number, target: GPUTexture | GPUTextureView): void {
  const view = viewOf(target);
  all.push({role, view, label: (view ?? target).label});
}

export function attachmentsOf(descriptor: Partial<GPURenderPassDescriptor>): Attachment[] {
  const {colorAttachments: colors, depthStencilAttachment: depth} = descriptor;
  const all: Attachment[] = [];
  // Any other iterable has been used up.
  if (!Array.isArray(colors)) all.push({role: Role.color, view: undefined, label: ''});
  else
    for (const color of colors as (GPURenderPassColorAttachment | null)[]) {
      if (color?.resolveTarget) attach(all, Role.resolve, color.resolveTarget);
      if (color) attach(all, Role.color, color.view);
    }
  if (depth) attach(all, Role.depth, depth.view);
  return all;
}

const atMip = (texels: number, {firstMip}: View): number => texels >>> firstMip || 1;

/** Negative if they are not known. */
export function pixelsOf(attachments: Attachment[]): number {
  for (const {view} of attachments)
    if (view) return atMip(view.texture.width, view) * atMip(view.texture.height, view);
  return -1;
}

class Node {
  /** Most have one child, which needs no look-up. */
  key: unknown;
  child: Node | undefined;
  others: Map<unknown, Node> | undefined;
  /** Of the answer, in C. */
  address = 0;
}

export class Setups {
  #root = new Node();
  #nodes = 0;
  readonly #answers: number[] = [];

  constructor(private readonly watched: Watched) {}

  /** Its address lasts until the next call, and is 0 when out of memory. */
  of(work: Workload, attachments: Attachment[]): number {
    if (this.#nodes > MOST_NODES) this.#forget();
    let node = this.#root;
    for (const {role, view, label} of attachments) {
      node = this.#step(this.#step(node, role), view ? view.id : label);
      if (view) node = this.#step(node, view.texture.id);
    }
    for (const pipeline of work.pipelines) node = this.#step(node, pipeline?.id ?? 0);
    if (work.clues) {
      node = this.#step(node, null);
      for (const clue of work.clues)
        node = this.#step(node, typeof clue === 'object' ? clue.id : clue);
    }
    if (!node.address) this.#answers.push((node.address = this.#ask(work, attachments)));
    return node.address;
  }

  #step(node: Node, key: unknown): Node {
    const known = node.key === key ? node.child : node.others?.get(key);
    if (known) return known;
    const child = new Node();
    this.#nodes++;
    if (node.child) (node.others ??= new Map()).set(key, child);
    else Object.assign(node, {key, child});
    return child;
  }

  #ask({pipelines, clues = []}: Workload, attachments: Attachment[]): number {
    const {watched} = this;
    const {c} = watched;
    c.beginSetup();
    for (const {role, view, label} of attachments) {
      const texture = view?.texture;
      c.addAttachment(
        role,
        watched.name(label),
        watched.name(texture?.label),
        watched.name(view?.format),
        Boolean(texture?.isSurface),
        texture?.width ?? 0,
        texture?.height ?? 0,
        view?.firstMip ?? 0,
        texture?.samples ?? 0
      );
    }
    for (const pipeline of pipelines) c.addPipeline(pipeline?.address ?? 0);
    for (const clue of clues) {
      if (clue === WORK) c.clueWork();
      else if (clue === POP) c.cluePop();
      else if (typeof clue === 'string') c.cluePush(watched.name(clue));
      else c.cluePipeline(clue.address);
    }
    return c.endSetup();
  }

  #forget(): void {
    for (const address of this.#answers.splice(0)) this.watched.c.free(address);
    this.#root = new Node();
    this.#nodes = 0;
  }
}
