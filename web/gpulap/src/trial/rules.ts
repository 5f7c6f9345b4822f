// The calls of src/web/trials.c, which only the command's build of the timing module has.
import type {TimingExports} from '../timing.js';
import type {Watched} from '../watched.js';

interface TrialExports extends TimingExports {
  openFrame(): number;
  shaderId(code: number): number;
  renumberedId(code: number): number;
  addEditedShader(label: number, code: number, original: number): void;
  entryPointId(code: number, entryPoint: number, stage: number): number;
  listWrittenBindings(code: number, entryPoint: number): number;
  writtenGroup(index: number): number;
  writtenBinding(index: number): number;
  writtenLayout(index: number): number;
}

export interface WrittenBinding {
  group: number;
  binding: number;
  layout: string;
}

const callsOf = (watched: Watched): TrialExports => watched.c as TrialExports;

export const openFrame = (watched: Watched): number => callsOf(watched).openFrame();

function withCode<Result>(
  watched: Watched,
  code: string,
  use: (c: TrialExports, address: number) => Result
): Result {
  return watched.lend(code, address => {
    if (!address) throw new RangeError('gpulap: a shader is too large for memory');
    return use(callsOf(watched), address);
  });
}

export const shaderId = (watched: Watched, code: string): string =>
  withCode(watched, code, (c, at) => watched.read(c.shaderId(at)));

export const renumberedId = (watched: Watched, code: string): string =>
  withCode(watched, code, (c, at) => watched.read(c.renumberedId(at)));

export const addEditedShader = (
  watched: Watched,
  label: string,
  code: string,
  original: string
): void =>
  withCode(watched, code, (c, at) =>
    c.addEditedShader(watched.name(label), at, watched.name(original))
  );

export const entryPointId = (watched: Watched, code: string, stage: string, entryPoint = ''): number =>
  withCode(watched, code, (c, at) => c.entryPointId(at, watched.name(entryPoint), watched.name(stage)));

export const writtenBindings = (watched: Watched, code: string, entryPoint = ''): WrittenBinding[] =>
  withCode(watched, code, (c, at) =>
    Array.from({length: c.listWrittenBindings(at, watched.name(entryPoint))}, (_, index) => ({
      group: c.writtenGroup(index),
      binding: c.writtenBinding(index),
      layout: watched.read(c.writtenLayout(index))
    }))
  );
