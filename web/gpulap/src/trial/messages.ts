// What the command tells a page or a script of a run with edited shaders, or of a checking run, and
// what it hears back.

export interface Edit {
  /** The id of the shader that it replaces. */
  original: string;
  originalCode: string | null;
  code: string;
}

export interface Trial {
  edits: Edit[];
  checksOutputs: boolean;
  /** The date at which a checking run's clock starts. All the runs of a bench share it. */
  epochMs: number;
}

/** Values of lap_edit_fate. */
export const Fate = {swapped: 's', rejected: 'r', misfit: 'm', suspected: 'e'} as const;

/** Values of lap_gpu_step_kind. */
export const StepKind = {
  work: 0,
  read: 1,
  write: 2,
  copy: 3,
  copyPicture: 4,
  upload: 5,
  timestamps: 6,
  forget: 7,
  shader: 8
} as const;

/** A lap_gpu_step. What is left out is zero. */
export interface Step {
  kind: number;
  resource?: number;
  offset?: number;
  size?: number;
  source?: number;
  sourceOffset?: number;
  /** Their places in the trial's list. */
  edits?: number[];
  /** Or a shader's name. */
  layout?: string;
  rows?: {format: string; width: number; height: number; texelBytes: number; rowBytes: number};
}

/** A lap_output_bytes, less its bytes. */
export interface Output {
  name: string;
  presented: boolean;
  frame: number;
  resource: number;
  offset: number;
}

/** One call to a device's lap_output_writer. */
export type Written =
  | {kind: 'steps'; steps: Step[]}
  | {kind: 'output'; output: Output}
  | {kind: 'gap'; frame: number; reason: string};

export type DeviceNews =
  | Written
  /** A piece of the next output's bytes. */
  | {kind: 'bytes'; base64: string}
  /** The frames whose pictures have been drawn, and not yet sent. */
  | {kind: 'owed'; frames: number[]};

/** A report is the text of a lap_edit_report. */
export type News = {kind: 'report'; text: string} | (DeviceNews & {device: number});

/** As JSON it is a list, which tells it from a Delivery. Each realm's numbers rise from 1. */
export type Message = [realm: string, number: number, news: News];
