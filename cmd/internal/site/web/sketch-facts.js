// What stands beside the board: the legend, the memory, and the lists of collections and stores.
import { element, part } from "../../report/web/format.js";
import { choices, removeLastCollection, removeStores, storeName } from "./sketch-edits.js";

/** @type {[state: string, meaning: string][]} */
const meanings = [
  ["white", "white: not reached yet"],
  ["grey", "grey: reached, not yet scanned"],
  ["black", "black: reached and scanned"],
  ["spared", "spared: outside this collection"],
  ["condemned", "dead: its count is 0"],
  ["freed", "freed"],
  ["lost", "lost: freed while reachable"],
];

/** A longer gap in memory is drawn as an ellipsis. */
const longestGap = choices.limits.objects;

/** Explains the states that occur in a run. @param {SketchStep[]} steps */
export function showLegend(steps) {
  const states = new Set(steps.flatMap((step) => step.objects.map(({ state }) => state)));
  if (states.has("white")) states.add("grey").add("black");
  const entries = meanings.filter(([state]) => states.has(state))
    .map(([state, meaning]) => element("li", "", element("span", `block is-${state}`), meaning));
  const copies = steps.some(({ memory }) => memory.some(({ blocks }) => blocks.some(({ forwarded }) => forwarded)));
  if (copies) entries.push(element("li", "", element("span", "block forwarded", "→"), "forwarding pointer to a copy"));
  part(document, "key", HTMLElement).replaceChildren(...entries);
}

/** @param {SketchStep} step */
export function showMemory({ memory, objects }) {
  const spaces = memory.map((space) => {
    const blocks = space.blocks.flatMap(({ name, forwarded, gap }) => {
      const holes = gap > longestGap ? [element("span", "", "…")] : Array.from({ length: gap }, () => element("span", "block hole"));
      const state = objects.find((object) => object.name === name)?.state;
      const block = forwarded ? element("span", "block forwarded", `→${name}`) : element("span", `block is-${state}`, name);
      return [...holes, block];
    });
    return element("div", "space", element("small", "", space.name), element("div", "blocks", ...blocks));
  });
  part(document, "memory", HTMLElement).replaceChildren(...spaces);
}

/**
 * @param {string} className
 * @param {string} text
 * @param {() => void} action
 */
function button(className, text, action, label = text) {
  const made = element("button", className, text);
  made.ariaLabel = label;
  made.addEventListener("click", action);
  return made;
}

/** Replaces a list's buttons, and keeps the focus at its position. @param {string} className @param {HTMLElement[]} items */
function refill(className, items) {
  const list = part(document, className, HTMLElement);
  const focused = [...list.querySelectorAll("button")].findIndex((each) => each === document.activeElement);
  list.replaceChildren(...items);
  const buttons = list.querySelectorAll("button");
  buttons[Math.min(focused, buttons.length - 1)]?.focus();
}

/**
 * @param {Sketch} sketch
 * @param {SketchStep[]} steps
 * @param {SketchCollector} collector
 * @param {(step: number) => void} goTo
 * @param {(edit: (sketch: Sketch) => void) => void} change
 */
export function showProgram(sketch, steps, collector, goTo, change) {
  /** A button for the first step that matches. A run that has lost an object has no steps for what comes later. */
  const jump = (/** @type {string} */ text, /** @type {(step: SketchStep) => boolean} */ matches) => {
    const index = steps.findIndex(matches);
    const made = button("jump", text, () => goTo(index), `Go to ${text}`);
    made.toggleAttribute("disabled", index < 0);
    return made;
  };
  const nameOf = (/** @type {string} */ extent) => (extent === "full" && collector.full || collector.usual).name;
  const collections = sketch.collections.map((extent, i) =>
    element("span", "item", jump(`${i + 1}. ${nameOf(extent)}`, (step) => step.kind === "start" && step.collection === i + 1)));
  if (collections.length > 1) collections.at(-1)?.append(button("remove", "×", () => change(removeLastCollection), "Remove the last collection"));
  const addable = collections.length >= choices.limits.collections ? [] : collector.full ? ["usual", "full"] : ["usual"];
  refill("collections", [...collections, ...addable.map((extent) =>
    button(`add add-${extent}`, `+ ${nameOf(extent)}`, () => change((next) => next.collections.push(extent)), `Add one more ${nameOf(extent)}`))]);

  const stores = sketch.stores.map((store, i) => element("span", "item",
    jump(storeName(store), (step) => step.storesDone > i),
    button("remove", "×", () => change((next) => removeStores(next, (_, index) => index === i)), `Remove ${storeName(store)}`)));
  refill("stores", stores.length ? stores : [element("span", "hint", "None yet. Change a pointer at a step where the program can run.")]);
}
