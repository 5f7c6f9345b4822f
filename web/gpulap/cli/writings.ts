// Hands a checking run's steps and outputs to src/cli/node/readbacks.c.
import type {Step} from '../src/trial/messages.js';
import type {Memory} from './memory.js';
import type {Writing} from './trial-news.js';

/** Lends `use` the addresses of copies. */
function lend(
  memory: Memory,
  data: (string | Uint8Array | undefined)[],
  use: (...at: number[]) => void
): void {
  const addresses = data.map(each => memory.give(each));
  use(...addresses);
  for (const address of addresses) memory.c.free(address);
}

function writeStep(memory: Memory, stream: number, step: Step): void {
  const {kind, resource = 0, offset = 0, size = 0, source = 0, sourceOffset = 0, rows} = step;
  const {c} = memory;
  for (const edit of step.edits ?? []) c.lap_node_add_edit(edit);
  lend(memory, [step.layout || undefined, rows?.format], (layout, format) => {
    if (rows) c.lap_node_add_rows(format, rows.width, rows.height, rows.texelBytes, rows.rowBytes);
    c.lap_node_write_step(stream, kind, resource, offset, size, source, sourceOffset, layout);
  });
}

export function write(memory: Memory, writing: Writing): void {
  const {c} = memory;
  const {stream, bytes} = writing;
  c.lap_node_open_stream(stream);
  if (writing.kind === 'steps') {
    for (const step of writing.steps) writeStep(memory, stream, step);
  } else if (writing.kind === 'gap') {
    lend(memory, [writing.reason], reason => c.lap_node_write_gap(stream, writing.frame, reason));
  } else {
    const {name, presented, frame, resource, offset} = writing.output;
    lend(memory, [name || undefined, bytes], (label, at) =>
      c.lap_node_write_readback(stream, label, presented, frame, resource, offset, at, bytes?.length ?? 0)
    );
  }
}
