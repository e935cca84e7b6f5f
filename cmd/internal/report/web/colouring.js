// The heap map's ways to colour a square, each with its legend.
import { hues } from "./canvas.js";

/** @typedef {{space: string, used: number, live: number, marked: number, age: number, flags: number}} Cell */
/** @typedef {[colour: string, opacity: number, share: number]} Layer */
/** @typedef {[swatch: string, label: string][]} Key */

// These follow heapmap.go and photo.go.
export const oldAge = 25, dirtyFlag = 1, collectingFlag = 2;

/** @type {Record<string, string>} */
const spaceColours = {
  allocate: hues.orange, eden: hues.orange, survivor: hues.green, tenure: hues.blue, old: hues.blue, small: hues.blue,
  loa: hues.purple, large: hues.purple, arraylet: hues.vermilion, free: hues.grey,
};

/** @type {Record<string, string>} */
const spaceNames = {
  allocate: "allocate space", survivor: "survivor space", loa: "large object area",
  small: "size classes", large: "large objects",
};

// Both scales run evenly in lightness for any colour vision, and end in what stands out most from the paper.
// The first is stops of cividis.
const lightRamp = [[254, 232, 56], [188, 175, 111], [124, 123, 120], [65, 77, 107], [16, 52, 110]];
const darkRamp = [[58, 96, 178], [104, 132, 178], [156, 164, 160], [206, 196, 118], [254, 232, 56]];

/** @param {number} share from 0 to 1 */
function rampColour(share) {
  const ramp = matchMedia("(prefers-color-scheme: dark)").matches ? darkRamp : lightRamp;
  const at = share * (ramp.length - 1), stop = Math.min(Math.floor(at), ramp.length - 2);
  return `rgb(${ramp[stop].map((low, i) => Math.round(low + (ramp[stop + 1][i] - low) * (at - stop))).join(" ")})`;
}

/** Young ages get most of the scale, as that is where objects differ. @param {number} age */
export function ageColour(age) {
  return rampColour(Math.sqrt(age / oldAge));
}

/** @param {string} space */
export function spaceName(space) {
  return spaceNames[space] ?? space;
}

/** @type {Layer} */
const emptyLayer = [hues.grey, 0.14, 1];
/** @type {Key[number]} */
const emptyKey = [`${hues.grey}24`, "empty"];

/**
 * By name: what to paint in a square, from the back to the front, and the legend for some spaces.
 * @type {Record<string, {layers: (cell: Cell) => Layer[], key: (spaces: string[]) => Key}>}
 */
export const colourings = {
  space: {
    layers({ space, used, live }) {
      const hue = spaceColours[space] ?? hues.sky;
      return [[hue, 0.13, 1], [hue, 0.36, used], [hue, 1, live]];
    },
    key: (spaces) => [
      ...spaces.map((space) => /** @type {Key[number]} */ ([spaceColours[space] ?? hues.sky, spaceName(space)])),
      [hues.grey, "solid: live"], [`${hues.grey}72`, "half tone: dead"], [emptyKey[0], "faint: empty"],
    ],
  },
  occupancy: {
    layers: ({ used }) => [used ? [rampColour(used), 1, 1] : emptyLayer],
    key: () => [emptyKey, ...[0.01, 0.25, 0.5, 0.75, 1].map((share) => /** @type {Key[number]} */ ([rampColour(share), `${100 * share}% used`]))],
  },
  age: {
    layers: ({ age, used }) => [emptyLayer, [ageColour(age), 1, used]],
    key: () => [emptyKey, ...[0, 1, 3, 8, 14, oldAge].map((age) => /** @type {Key[number]} */ ([ageColour(age), age === oldAge ? "tenure" : `age ${age}`]))],
  },
  marks: {
    layers: ({ used, live, marked }) => [emptyLayer, [hues.grey, 0.45, used], [hues.orange, 1, live], [hues.blue, 1, marked]],
    key: () => [[hues.blue, "marked"], [hues.orange, "live, not marked"], [`${hues.grey}88`, "dead, not marked"], emptyKey],
  },
};

/**
 * The legend of what is drawn in any colouring.
 * @param {number} flags of all cells together
 * @param {boolean} uncommitted whether any cell is
 */
export function marksKey(flags, uncommitted) {
  /** @type {Key} */
  const key = uncommitted ? [["transparent", "not committed"]] : [];
  if (flags & dirtyFlag) key.push(["radial-gradient(var(--ink) 30%, var(--rule) 35%)", "has a dirty card"]);
  const outlined = "linear-gradient(var(--paper) 0 0) center / 70% 70% no-repeat, var(--ink)";
  if (flags & collectingFlag) key.push([outlined, "being collected"]);
  return key;
}
