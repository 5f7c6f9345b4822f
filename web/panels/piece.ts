// A piece of a panel that live data redraws in a frame of its own. Drawing and laying out a whole
// panel at once would make the page that is being timed miss a frame.
import {noChange} from 'lit';
import {AsyncDirective, directive} from 'lit/async-directive.js';

/** What each piece has yet to draw, in the order of their turns. */
const waiting = new Map<Piece, () => unknown>();
let scheduled = false;

/**
 * The next piece is drawn just after a frame, by when the last one has been laid out. An observer's
 * first report comes then. An animation callback would be timed as the page's own.
 */
function schedule(): void {
  if (scheduled || waiting.size === 0) return;
  scheduled = true;
  new IntersectionObserver((_, observer) => {
    observer.disconnect();
    drawNext();
  }).observe(document.documentElement);
}

function drawNext(): void {
  const [next] = waiting;
  scheduled = false;
  if (!next) return;
  const [piece, draw] = next;
  waiting.delete(piece);
  schedule();
  piece.setValue(draw());
}

class Piece extends AsyncDirective {
  #drawn = false;

  render(draw: () => unknown, mayWait: boolean): unknown {
    if (mayWait && this.#drawn) {
      waiting.set(this, draw);
      schedule();
      return noChange;
    }
    this.#drawn = true;
    waiting.delete(this);
    return draw();
  }
}

/** Shows what `draw` gives. If it may wait, what it showed before stays until its turn. */
export const piece = directive(Piece);
