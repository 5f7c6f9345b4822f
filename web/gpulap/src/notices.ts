// What only the page can see of why it has no figures, or fewer.

export interface Notice {
  id: 'no-webgpu' | 'no-adapter' | 'no-device' | 'webgl' | 'hidden' | 'content-policy' | 'not-timed';
  message: string;
}

export const MESSAGES = {
  'no-webgpu': 'WebGPU is not available. It needs a browser that supports it, and HTTPS or localhost.',
  'no-adapter': 'The program asked for a WebGPU adapter, and got none.',
  webgl:
    'The page created a WebGL context and is using no WebGPU device, so there is nothing to time.',
  hidden: 'The tab was hidden. Animation stops in a hidden tab, and other work may be slowed.',
  'content-policy':
    "The page's content security policy blocks WebAssembly, so nothing is timed. Add 'wasm-unsafe-eval' to its script-src."
} as const;

export function explainFailure(error: unknown): Notice {
  const cause = (error instanceof Error ? error.message : String(error)).replace('gpulap: ', '');
  return /CSP|content.security|unsafe-eval|disallowed by embedder/i.test(cause)
    ? {id: 'content-policy', message: MESSAGES['content-policy']}
    : {id: 'not-timed', message: `A device is not being timed: ${cause}.`};
}

let toldOfSource = false;

/** For a file that was just written. Once is enough. */
export function tellOfSource(file: string): void {
  if (!toldOfSource)
    console.warn(`gpulap: ${file} holds shader source; the option source: false leaves it out.`);
  toldOfSource = true;
}
