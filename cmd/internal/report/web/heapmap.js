// The heap map, in which each square is a stretch of addresses, and the histogram of ages.
import { fillLegend, formatAddress, formatSize, part } from "./format.js";
import { freshPen, hues, keepDrawn, label, outline, paint } from "./canvas.js";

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

// Stops of the cividis scale, which runs evenly from dark to light for any colour vision.
const ramp = [[254, 232, 56], [188, 175, 111], [124, 123, 120], [65, 77, 107], [16, 52, 110]];

// These follow heapmap.go and photo.go.
const oldAge = 25, cellBytes = 6, dirtyFlag = 1, collectingFlag = 2;

/** @param {number} share from 0 to 1 */
function rampColour(share) {
  const at = share * (ramp.length - 1), stop = Math.min(Math.floor(at), ramp.length - 2);
  return `rgb(${ramp[stop].map((low, i) => Math.round(low + (ramp[stop + 1][i] - low) * (at - stop))).join(" ")})`;
}

/** Young ages get most of the scale, as that is where objects differ. @param {number} age */
function ageColour(age) {
  return rampColour(Math.sqrt(age / oldAge));
}

/** @param {number} age */
function ageName(age) {
  return age === oldAge ? "tenure" : String(age);
}

const threeShades = `linear-gradient(${hues.grey}22 33%, ${hues.grey}77 33% 66%, ${hues.grey} 66%)`;

/**
 * @param {string} space
 * @returns {[string, string]}
 */
function spaceKey(space) {
  return [spaceColours[space] ?? hues.sky, spaceNames[space] ?? space];
}

export class HeapMapView {
  /**
   * @param {HTMLElement} root
   * @param {HeapMap} map
   * @param {(address: number) => void} zoom
   * @param {AbortSignal} gone
   */
  constructor(root, map, zoom, gone) {
    this.map = map;
    this.frame = map.frames[0];
    this.bytes = "";
    this.canvas = part(root, "map", HTMLCanvasElement);
    this.histogram = part(root, "ages", HTMLCanvasElement);
    this.mode = part(root, "map-mode", HTMLSelectElement);
    this.legend = part(root, "map-legend", HTMLElement);
    this.columns = 1;
    this.side = 1;
    /** The ages that any frame has. */
    this.ages = [...Array(oldAge + 1).keys()].filter((age) => map.frames.some((f) => f.ages[age]));
    part(root, "age-chart", HTMLElement).hidden = this.ages.length < 2;
    part(root, "map-scale", HTMLElement).textContent = `Each square is ${formatSize(map.cellSize)} of the heap, in address order.`;
    this.mode.addEventListener("change", () => this.draw());
    this.canvas.addEventListener("mousemove", (event) => {
      this.canvas.title = this.describe(this.cellAt(event));
    });
    this.canvas.addEventListener("click", (event) => {
      const address = map.addresses[this.cellAt(event)];
      if (address !== undefined) zoom(address);
    });
    keepDrawn(this.canvas, () => this.draw(), gone);
  }

  /** @param {Frame} frame */
  show(frame) {
    this.frame = frame;
    this.bytes = atob(frame.cells);
    this.draw();
  }

  /** @param {MouseEvent} event */
  cellAt(event) {
    return Math.floor(event.offsetY / this.side) * this.columns + Math.floor(event.offsetX / this.side);
  }

  /** @param {number} index */
  cell(index) {
    const bytes = Array.from({ length: cellBytes }, (_, i) => this.bytes.charCodeAt(index * cellBytes + i));
    const [spaceNumber, used, live, marked, age, flags] = bytes;
    const space = spaceNumber ? this.map.spaces[spaceNumber] : "";
    return { space, used: used / 255, live: live / 255, marked: marked / 255, age, flags };
  }

  /** @param {number} index */
  describe(index) {
    if (index >= this.map.addresses.length) return "";
    const c = this.cell(index), where = formatAddress(this.map.addresses[index]);
    if (!c.space) return `${where}, not committed`;
    return `${where}, ${c.space}: ${Math.round(100 * c.used)}% used, ${Math.round(100 * c.live)}% live`;
  }

  draw() {
    const count = this.map.addresses.length, across = this.canvas.clientWidth;
    // A power of two keeps a space's edge on a row's, and the map about twice as wide as high.
    this.columns = 2 ** Math.round(Math.log2(Math.sqrt(count * 2.2)));
    this.side = across / this.columns;
    const { pen, ink, rule } = freshPen(this.canvas, Math.ceil(count / this.columns) * this.side);
    const gap = this.side > 8 ? 1.5 : 0.5, size = this.side - gap, spaces = new Set();
    let flags = 0;
    for (let i = 0; i < count; i++) {
      const c = this.cell(i), x = (i % this.columns) * this.side, y = Math.floor(i / this.columns) * this.side;
      if (!c.space) {
        outline(pen, rule, 0.5, x + 0.5, y + 0.5, size - 1, size - 1);
        continue;
      }
      spaces.add(c.space);
      flags |= c.flags;
      for (const [colour, opacity, share] of this.layers(c)) {
        paint(pen, colour, opacity, x, y + size * (1 - share), size, size * share);
      }
      if (c.flags & collectingFlag) outline(pen, ink, 1, x + 0.5, y + 0.5, size - 1, size - 1);
      if (c.flags & dirtyFlag) paint(pen, ink, 1, x + size * 0.35, y + size * 0.35, size * 0.3, size * 0.3);
    }
    fillLegend(this.legend, [...this.key([...spaces]), ...marksKey(flags)]);
    this.drawAges();
  }

  /**
   * What to paint in a square, from the back to the front.
   * @param {ReturnType<HeapMapView["cell"]>} c
   * @returns {[colour: string, opacity: number, share: number][]}
   */
  layers(c) {
    const hue = spaceColours[c.space] ?? hues.sky;
    switch (this.mode.value) {
      case "occupancy":
        return [c.used ? [rampColour(c.used), 1, 1] : [hues.grey, 0.14, 1]];
      case "age":
        return [[hues.grey, 0.14, 1], [ageColour(c.age), 1, c.used]];
      case "marks":
        return [[hues.grey, 0.14, 1], [hues.grey, 0.45, c.used], [hues.orange, 1, c.live], [hues.blue, 1, c.marked]];
      default:
        return [[hue, 0.13, 1], [hue, 0.36, c.used], [hue, 1, c.live]];
    }
  }

  /**
   * @param {string[]} spaces
   * @returns {[string, string][]}
   */
  key(spaces) {
    switch (this.mode.value) {
      case "occupancy":
        return [0.01, 0.25, 0.5, 0.75, 1].map((share) => [rampColour(share), `${100 * share}% used`]);
      case "age":
        return [0, 1, 3, 8, 14, oldAge].map((age) => [ageColour(age), age === oldAge ? "tenure" : `age ${age}`]);
      case "marks":
        return [[hues.blue, "marked"], [hues.orange, "live, not marked"], [`${hues.grey}88`, "dead, not marked"]];
      default:
        return [
          ...spaces.sort().map(spaceKey),
          [threeShades, "solid is live, pale is dead, palest is free"],
        ];
    }
  }

  drawAges() {
    const height = 150, base = height - 20;
    const { pen, width, ink, faint } = freshPen(this.histogram, height);
    const bytes = this.frame.ages;
    if (!bytes.some(Boolean)) return label(pen, "The heap is empty.", faint, "left", 0, 20);
    const step = Math.min(width / this.ages.length, 70), most = Math.max(...bytes);
    this.ages.forEach((age, i) => {
      const bar = (bytes[age] / most) * (base - 18), middle = (i + 0.5) * step;
      paint(pen, ageColour(age), 1, i * step + 1, base - bar, step - 2, bar);
      outline(pen, faint, 0.5, i * step + 1, base - bar, step - 2, bar);
      const name = step < 36 && age === oldAge ? "T" : ageName(age);
      if (step > 18 || i % 3 === 0) label(pen, name, faint, "center", middle, base + 11);
      if (bytes[age] === most || (step > 50 && bytes[age])) {
        label(pen, formatSize(bytes[age]), ink, "center", Math.max(26, Math.min(middle, width - 26)), base - bar - 9);
      }
    });
  }
}

/**
 * @param {number} flags of all cells together
 * @returns {[string, string][]}
 */
function marksKey(flags) {
  /** @type {[string, string][]} */
  const key = [];
  if (flags & dirtyFlag) key.push(["radial-gradient(var(--ink) 30%, var(--rule) 35%)", "has a dirty card"]);
  const outlined = "linear-gradient(var(--paper) 0 0) center / 70% 70% no-repeat, var(--ink)";
  if (flags & collectingFlag) key.push([outlined, "being collected"]);
  return key;
}
