// What Emscripten makes of examples/raytracer/main_web.c. A number that stands for text is its address.
export interface Raytracer {
  _demo_panel_data(): number;
  _demo_readout(line: number): number;
  _demo_record(wanted: boolean): void;
  _demo_is_recording(): number;
  UTF8ToString(address: number): string;
  FS: {readFile(path: string): Uint8Array<ArrayBuffer>; unlink(path: string): void};
}

export default function start(options: {printErr(line: string): void}): Promise<Raytracer>;
