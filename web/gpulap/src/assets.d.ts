/// <reference types="@webgpu/types" />
// What build.js supplies.
declare module 'built:*.wasm' {
  /** gzip, in base64. */
  const base64: string;
  export default base64;
}

declare module 'built:page' {
  const template: {head: string; tail: string};
  export default template;
}

declare module 'built:injected' {
  /** Declares the variable `gpulap`, with the exports of injected.ts. */
  const script: string;
  export default script;
}
