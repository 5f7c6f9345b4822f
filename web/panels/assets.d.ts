// The bundler gives a style sheet as its text.
declare module '*.css' {
  const text: string;
  export default text;
}

// Prism without the languages of the web, which its main module brings along.
declare module 'prismjs/components/prism-core.js' {
  export * as default from 'prismjs';
}
