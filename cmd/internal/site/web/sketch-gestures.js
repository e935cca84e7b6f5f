// How the mouse, a finger and the keyboard work the board. Each comes to choosing one spot, and then another.
import { svgElement } from "./sketch-arrows.js";

/**
 * @typedef {object} Chooser
 * @property {(spot: SketchSpot) => void} choose picks a spot, or makes it the target of the one that is picked
 * @property {(spot: SketchSpot) => boolean} pick picks a spot afresh, if that can be done
 * @property {() => void} unpick
 * @property {(spot: SketchSpot) => void} erase
 * @property {(place: SketchPlace, name: string) => void} pointAt
 */

const leastDrag = 8; // pixels
/** An arrow key goes this many pixels further ahead, sooner than one to the side. */
const sidewaysCost = 4;

/** @type {Record<string, [number, number]>} */
const directions = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {import("./sketch-board.js").Board} board
 * @param {Chooser} chooser
 */
export function listenToBoard(board, chooser) {
  board.root.addEventListener("click", (event) => {
    const spot = board.spotAt(event.target);
    if (spot) chooser.choose(spot);
  });
  board.root.addEventListener("pointerdown", (event) => followDrag(board, chooser, event));
  board.root.addEventListener("keydown", (event) => {
    const spot = board.spotAt(event.target);
    if (!spot || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in directions) moveFocus(board, directions[event.key]);
    else if (event.key === "Delete" || event.key === "Backspace") chooser.erase(spot);
    else if (spot.place && /^[a-z]$/i.test(event.key)) chooser.pointAt(spot.place, event.key.toUpperCase());
    else return;
    event.preventDefault();
  });
}

/**
 * @param {import("./sketch-board.js").Board} board
 * @param {Chooser} chooser
 * @param {PointerEvent} down
 */
function followDrag(board, chooser, down) {
  const from = board.spotAt(down.target);
  if (!from || from.cell !== undefined || down.button !== 0) return;
  const over = new AbortController();
  const { signal } = over;
  const line = svgElement("path", { class: "dragged" });
  signal.addEventListener("abort", () => line.remove());
  addEventListener("pointermove", (event) => {
    if (!line.isConnected) {
      if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < leastDrag) return;
      if (!chooser.pick(from)) return over.abort();
      board.root.setPointerCapture(event.pointerId); // so that the drag's end is no click on a button
      board.arrows.append(line);
    }
    const { left, top } = board.arrows.getBoundingClientRect();
    line.setAttribute("d", `M${down.clientX - left} ${down.clientY - top} L${event.clientX - left} ${event.clientY - top}`);
  }, { signal });
  addEventListener("pointerup", (event) => {
    const dragged = line.isConnected;
    over.abort();
    const to = board.spotAt(document.elementFromPoint(event.clientX, event.clientY));
    if (!dragged || to === from) return; // a tap that slipped leaves its spot picked
    if (to) chooser.choose(to);
    else chooser.unpick();
  }, { signal });
  addEventListener("pointercancel", () => over.abort(), { signal });
}

/**
 * Gives the focus to the nearest button that lies that way.
 * @param {import("./sketch-board.js").Board} board
 * @param {[number, number]} direction
 */
function moveFocus(board, [dx, dy]) {
  const from = document.activeElement?.getBoundingClientRect();
  if (!from) return;
  const candidates = [...board.spots.keys()].map((button) => {
    const to = button.getBoundingClientRect();
    const x = (to.left + to.right - from.left - from.right) / 2;
    const y = (to.top + to.bottom - from.top - from.bottom) / 2;
    const gaps = [Math.abs(x) - (to.width + from.width) / 2, Math.abs(y) - (to.height + from.height) / 2];
    const [gapAhead, gapAside] = dx ? gaps : gaps.reverse();
    const ahead = x * dx + y * dy;
    return { button, liesThatWay: ahead > 0 && gapAhead > -2, distance: ahead + sidewaysCost * Math.max(gapAside + 1, 0) };
  });
  candidates.filter(({ liesThatWay }) => liesThatWay).sort((a, b) => a.distance - b.distance)[0]?.button.focus();
}
