// How the page names a pause, and how a panel that lacks the selected one offers another.
import { element, formatCount } from "./format.js";

/**
 * What each kind of pause and each trouble is.
 * @type {Record<string, string | undefined>}
 */
export const pauseMeanings = {
  scavenge: "Copies the live objects out of the nursery.",
  global: "Collects the whole heap.",
  "concurrent start": "Begins a mark that goes on beside the program.",
  "concurrent final": "Finishes the mark that ran beside the program, and sweeps.",
  partial: "Collects eden and some older regions.",
  "mark increment": "Does a share of a mark of the whole heap.",
  increment: "A partial collection or a share of a mark: the log does not tell which.",
  quantum: "Does one short slice of a collection.",
  synchronous: "Does all that is left of a collection at once.",
  expansion: "Grows the heap, and collects nothing.",
  other: "Stops the program, and collects nothing.",
  "back-out": "A scavenge gave up before it had copied every survivor, so a global collection has to do the work.",
  abort: "The room to copy into ran out, so the other survivors were marked where they were.",
  compaction: "Live objects were slid together, to join the free gaps.",
};

/** A pause's kind, with any trouble that it had. @param {Pause} pause */
export function pauseLabel({ kind, troubles = [] }) {
  const others = troubles.filter((trouble) => trouble !== "back-out");
  const label = others.length ? `${kind} with ${others.join(" and ")}` : kind;
  if (!troubles.includes("back-out")) return label;
  return kind === "scavenge" ? "back-out" : `back-out, then ${label}`;
}

/** @param {Pause} pause */
export function pauseTitle(pause) {
  return `Pause ${formatCount(pause.number)}: ${pauseLabel(pause)}`;
}

/**
 * A button that selects the nearest pause that has something, or nothing if none has.
 * @param {Pause[]} pauses
 * @param {Pause} selected
 * @param {string} what
 * @param {(pause: Pause) => unknown} has
 * @param {(pause: Pause) => void} choose
 */
export function offerNearest(pauses, selected, what, has, choose) {
  /** @param {Pause} pause */
  const distance = (pause) => Math.abs(pause.number - selected.number);
  const candidates = pauses.filter(has);
  if (!candidates.length) return [];
  const nearest = candidates.reduce((best, pause) => (distance(pause) < distance(best) ? pause : best));
  const button = element("button", "nearest", `Go to pause ${formatCount(nearest.number)}, the nearest with ${what}`);
  button.addEventListener("click", () => {
    const panel = button.closest("section");
    choose(nearest);
    // The button is gone by now, and the keyboard must not lose its place.
    panel?.setAttribute("tabindex", "-1");
    panel?.focus({ preventScroll: true });
  });
  return [button];
}
