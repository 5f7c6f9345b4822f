// Keeps a page's view in the fragment of its address, so that reload, Back and links restore it.
// Only a page's own script uses this: the elements leave the address of their host alone.

/** An undefined field is left out of the address. */
export type Fields = Record<string, string | undefined>;

export interface AddressOptions {
  /** Called at once, and whenever the reader goes to another address. Fields may hold any text. */
  show(fields: Fields): void;
  /** Each change to one of these fields is a new entry in the history. */
  places: string[];
  /** A series of changes to these is one entry. Any other change only updates the current entry. */
  steps?: string[];
}

/** Browsers refuse a page that writes its address more than about three times a second. */
const WRITE_INTERVAL_MS = 350;

const read = (): Fields => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function addressOf(fields: Fields): URL {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const address = new URL(location.href);
  // These signs are legal in a fragment, and a link is easier to read with them.
  address.hash = String(new URLSearchParams(given as string[][])).replace(
    /%(2F|3A|7E)/g,
    decodeURIComponent
  );
  return address;
}

/** Gives the function to call with all the fields, whenever the view changes. */
export function followAddress({show, places, steps = []}: AddressOptions): (now: Fields) => void {
  let fields: Fields = {};
  let stepping = false;
  let unwritten = false;
  let pause: ReturnType<typeof setTimeout> | undefined;

  const write = (): void => {
    clearTimeout(pause);
    pause = unwritten ? setTimeout(write, WRITE_INTERVAL_MS) : undefined;
    if (unwritten) history.replaceState(null, '', addressOf(fields));
    unwritten = false;
  };
  const arrive = (): void => {
    stepping = unwritten = false;
    show((fields = read()));
  };
  addEventListener('popstate', arrive);
  arrive();

  return now => {
    const differs = (name: string): boolean => now[name] !== fields[name];
    const [moved, stepped] = [places.some(differs), steps.some(differs)];
    if (moved || (stepped && !stepping)) {
      write();
      history.pushState(null, '', addressOf((fields = now)));
      stepping = !moved;
      return;
    }
    [fields, unwritten] = [now, true];
    if (pause === undefined) write();
  };
}
