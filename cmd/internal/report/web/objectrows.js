// The drawing of single objects: rows of addresses, with a box for each object and an arrow for each reference.
import { clamp, formatAddress } from "./format.js";
import { freshPen, hues, label, outline, paint } from "./canvas.js";
import { shades } from "./steps.js";

/** By an object's colour. */
export const shadeFills = ["#fff", hues.grey, "#111"];

const rowCount = 8, rowPitch = 38, rowsTop = 18, boxHeight = 20, addressWidth = 88, mostArrows = 400;

export class ObjectRows {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./steps.js").Steps} steps
   */
  constructor(canvas, steps) {
    this.canvas = canvas;
    this.steps = steps;
    /** The address at which each row starts. @type {number[]} */
    this.starts = [];
    /** @type {Map<number, DOMRect[]>} */
    this.boxes = new Map();
    this.held = new Set(steps.closeup.roots);
    // A typical object is wide enough for a finger.
    const { sizes } = steps.closeup, sample = sizes.filter((_, i) => i % Math.ceil(sizes.length / 500) === 0).sort((a, b) => a - b);
    const perRow = Math.max((canvas.clientWidth - addressWidth) / 44, 4);
    this.rowBytes = 2 ** Math.floor(Math.log2(sample[sample.length >> 1] * perRow));
  }

  /** @param {number} factor */
  zoom(factor) {
    this.rowBytes = clamp(this.rowBytes * factor, 128, 1 << 19);
    this.starts = [];
  }

  /**
   * Brings one address into view, or two, if need be in two halves.
   * @param {number[]} addresses
   */
  look(addresses) {
    const wanted = addresses.map((address) => Math.floor(address / this.rowBytes)).sort((a, b) => a - b);
    if (wanted.every((row) => this.starts.includes(row * this.rowBytes))) return;
    const low = Math.max(wanted[0] - 2, 0), high = wanted[wanted.length - 1], half = rowCount / 2;
    const secondHalf = high < low + rowCount ? low + half : high - 1;
    this.starts = Array.from({ length: rowCount }, (_, i) => (i < half ? low + i : secondHalf + i - half) * this.rowBytes);
  }

  /**
   * The boxes, one to a row, of the visible part of an object.
   * @param {number} address
   * @param {number} size
   * @param {number} width of the canvas
   */
  place(address, size, width) {
    const scale = (width - addressWidth - 2) / this.rowBytes, boxes = [];
    for (let row = 0; row < rowCount; row++) {
      const from = Math.max(address - this.starts[row], 0), to = Math.min(address + size - this.starts[row], this.rowBytes);
      if (from < to) boxes.push(new DOMRect(addressWidth + from * scale, rowsTop + row * rowPitch, Math.max((to - from) * scale - 2, 0.5), boxHeight));
    }
    return boxes;
  }

  /**
   * The object under a point, or -1. A finger may miss a little.
   * @param {number} x
   * @param {number} y
   */
  objectAt(x, y) {
    const slack = (rowPitch - boxHeight) / 2;
    for (const [object, boxes] of this.boxes) {
      if (boxes.some((box) => x >= box.left - 1 && x <= box.right + 1 && y >= box.top - slack && y <= box.bottom + slack)) return object;
    }
    return -1;
  }

  /** @param {number} current the object to highlight, or -1 */
  draw(current) {
    const { pen, width, ink, faint } = freshPen(this.canvas, rowCount * rowPitch + 6);
    const { addresses, colours, origins, closeup: { sizes, loss } } = this.steps;
    this.starts.forEach((start, row) => {
      const y = rowsTop + row * rowPitch;
      label(pen, formatAddress(start), faint, "left", 0, y + boxHeight / 2);
      if (row && start !== this.starts[row - 1] + this.rowBytes) label(pen, "⋮", ink, "center", addressWidth / 2 - 6, y - 9);
    });
    for (const [object, origin] of origins) {
      for (const box of this.place(origin, sizes[object], width)) paint(pen, hues.orange, 0.33, box.x, box.y, box.width, box.height);
    }
    this.boxes.clear();
    addresses.forEach((address, object) => {
      if (colours[object] === shades.freed && object !== current && object !== loss?.lost) return;
      const boxes = this.place(address, sizes[object], width);
      if (boxes.length) this.boxes.set(object, boxes);
      for (const box of boxes) this.drawBox(pen, box, object, object === current ? hues.vermilion : faint, object === current ? 3 : 1);
    });
    if (this.boxes.size <= mostArrows) for (const object of this.boxes.keys()) this.arrows(pen, object, false);
    for (const box of this.boxes.get(loss?.lost ?? -1) ?? []) outline(pen, hues.purple, 4, box.x - 1, box.y - 1, box.width + 2, box.height + 2);
    if (current >= 0) this.arrows(pen, current, true);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {DOMRect} box
   * @param {number} object
   * @param {string} edge
   * @param {number} edgeWidth
   */
  drawBox(pen, { x, y, width, height }, object, edge, edgeWidth) {
    if (!this.steps.isFreed(object)) paint(pen, shadeFills[this.steps.colours[object]], 1, x, y, width, height);
    outline(pen, edge, edgeWidth, x, y, width, height);
    if (this.held.has(object)) paint(pen, hues.green, 1, x, y - 6, width, 4);
  }

  /**
   * Draws an object's references.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} object
   * @param {boolean} highlighted
   */
  arrows(pen, object, highlighted) {
    pen.strokeStyle = highlighted ? hues.vermilion : hues.sky;
    pen.fillStyle = pen.strokeStyle;
    pen.lineWidth = highlighted ? 2 : 1;
    const { targets, loss } = this.steps.closeup;
    for (const target of targets[object].slice(0, mostArrows)) this.arrow(pen, object, target, highlighted);
    if (object === loss?.holder && targets[object].indexOf(loss.lost) >= mostArrows) this.arrow(pen, object, loss.lost, highlighted);
  }

  /**
   * Draws a reference. One that leaves the view is drawn, if asked, as a stub towards its target.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} object
   * @param {number} target
   * @param {boolean} stub
   */
  arrow(pen, object, target, stub) {
    const from = this.boxes.get(object)?.[0], to = this.boxes.get(target)?.[0], { addresses } = this.steps;
    if (!from || (!to && !stub)) return;
    const x = from.x + from.width / 2, y = from.y + from.height / 2;
    const tipX = to ? to.x + Math.min(to.width / 2, 8) : x;
    const tipY = to ? to.y : y + (addresses[target] < addresses[object] ? -22 : 22);
    const bendX = to ? tipX - Math.sign(tipX - x) * 8 : x, bendY = to ? tipY - 22 : y;
    pen.beginPath();
    pen.moveTo(x, y);
    pen.quadraticCurveTo(bendX, bendY, tipX, tipY);
    pen.stroke();
    const angle = Math.atan2(tipY - bendY, tipX - bendX);
    pen.beginPath();
    pen.moveTo(tipX, tipY);
    for (const side of [-0.45, 0.45]) pen.lineTo(tipX - 7 * Math.cos(angle + side), tipY - 7 * Math.sin(angle + side));
    pen.fill();
  }
}
