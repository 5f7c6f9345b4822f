// Keeps what a run tells of its edits and its outputs, until C takes it.
import type {Message, Written} from '../src/trial/messages.js';

/** For the writer of one stream. Streams are numbered from 0, in the order of their opening. */
export type Writing = Written & {stream: number; bytes?: Uint8Array};

interface Stream {
  number: number;
  pieces: Buffer[];
  owedFrames: number[];
}

export const isTrialMessage = (json: string): boolean => json.startsWith('[');

export class TrialNews {
  /** Each is the text of a lap_edit_report. */
  readonly reports: string[] = [];
  readonly writings: Writing[] = [];
  readonly #streams = new Map<string, Stream>();
  /** By realm, the number of its latest message. */
  readonly #heard = new Map<string, number>();

  receive(json: string): void {
    const [realm, number, news] = JSON.parse(json) as Message;
    // The browser can attach a service worker twice, and each of its messages then comes twice.
    if (number <= (this.#heard.get(realm) ?? 0)) return;
    this.#heard.set(realm, number);
    if (news.kind === 'report') return void this.reports.push(news.text);
    const stream = this.#streamNamed(`${realm} ${news.device}`);
    if (news.kind === 'bytes') stream.pieces.push(Buffer.from(news.base64, 'base64'));
    else if (news.kind === 'owed') stream.owedFrames = news.frames;
    else this.writings.push({...news, stream: stream.number, bytes: Buffer.concat(stream.pieces.splice(0))});
  }

  /** Once the run has ended. */
  end(): void {
    const reason = 'a page or a worker ended before its last picture was read';
    for (const {number, owedFrames} of this.#streams.values())
      for (const frame of owedFrames) this.writings.push({kind: 'gap', stream: number, frame, reason});
  }

  #streamNamed(key: string): Stream {
    const stream = this.#streams.get(key) ?? {number: this.#streams.size, pieces: [], owedFrames: []};
    this.#streams.set(key, stream);
    return stream;
  }
}
