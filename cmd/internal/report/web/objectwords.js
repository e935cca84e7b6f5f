// What the panel of objects says of a picked object, and in its legend.
import { element, formatAddress, formatCount } from "./format.js";
import { hues } from "./canvas.js";
import { shadeFills } from "./objectrows.js";

/** @typedef {import("./steps.js").Steps} Steps */

const mostLinks = 4;

/**
 * A button for each of the first few objects.
 * @param {Steps} steps
 * @param {number[]} objects
 * @param {(object: number) => void} pick
 */
function objectLinks(steps, objects, pick) {
  const distinct = [...new Set(objects)];
  const links = distinct.slice(0, mostLinks).flatMap((object, i) => {
    const button = element("button", "object-link", formatAddress(steps.addresses[object]));
    button.addEventListener("click", () => pick(object));
    return i ? [", ", button] : [button];
  });
  return distinct.length > mostLinks ? [...links, ` and ${formatCount(distinct.length - mostLinks)} more`] : links;
}

/**
 * @param {Steps} steps
 * @param {number} object
 * @param {(object: number) => void} pick
 * @returns {(string | Node)[]}
 */
export function describeObject(steps, object, pick) {
  const { targets, roots, loss } = steps.closeup, name = steps.name(object);
  if (object === loss?.holder && steps.done === steps.count) {
    if (loss.lost < 0) return [`The check fails at the ${name}.`];
    const fate = steps.isFreed(loss.lost) ? "has been freed" : "the collector has not reached";
    return [`The ${name} still points at `, ...objectLinks(steps, [loss.lost], pick), `, which ${fate}. That is the lost object.`];
  }
  const subject = `The ${object === loss?.lost ? "lost " : ""}${name}${steps.isFreed(object) ? " has been freed. It pointed" : " points"} at `;
  const holders = steps.holdersOf(object), rooted = roots.includes(object);
  const held = [...(rooted ? [holders.length ? "a root and by " : "a root"] : []), ...objectLinks(steps, holders, pick)];
  return [
    subject, ...(targets[object].length ? objectLinks(steps, targets[object], pick) : ["nothing"]), ".",
    ...(held.length ? [" It is held by ", ...held, "."] : loss?.nearby ? [] : [" Nothing points at it."]),
  ];
}

/**
 * @param {Steps} steps
 * @returns {[string, string][]}
 */
export function objectKey({ traces, moves, closeup: { loss } }) {
  const [white, grey, black] = shadeFills;
  /** @type {[string, string][]} */
  const key = traces ? [[white, "white: not reached"], [grey, "grey: reached, not scanned"], [black, "black: scanned"]] : [[white, "an object"]];
  key.push([hues.green, "bar above: a root holds it"]);
  if (moves) key.push([`${hues.orange}55`, "its place before it moved"]);
  key.push([hues.vermilion, "the object told of, and its references"]);
  if (loss && loss.lost >= 0) key.push([hues.purple, "the lost object"]);
  return key;
}
