// Prism installs itself as a global, and would highlight the whole document. Import this before it,
// and call `restoreHost` afterwards, so that a page that embeds the panels notices nothing.
const host = globalThis as {Prism?: unknown};
const hosts = Object.getOwnPropertyDescriptor(host, 'Prism');
host.Prism = {manual: true, disableWorkerMessageHandler: true};

export function restoreHost(): void {
  if (hosts) Object.defineProperty(host, 'Prism', hosts);
  else delete host.Prism;
}
