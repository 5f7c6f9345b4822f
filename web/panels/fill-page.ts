// Makes the page of `gpulap report --html` without the command. It needs no DOM, so Node.js runs it.

/** What `bundlePage` in build.js gives. */
export interface PageTemplate {
  head: string;
  tail: string;
}

/** The whole page, for the text of `gpulap_run_data` or `gpulap_panel_data`. */
export async function fillPage(template: PageTemplate, json: string): Promise<string> {
  const packed = new Blob([json]).stream().pipeThrough(new CompressionStream('gzip'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''));
  return template.head + base64 + template.tail;
}
