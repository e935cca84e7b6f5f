// The heap map, in which each square is a stretch of addresses.
import { clamp, element, fillLegend, formatAddress, formatCount, formatSize, formatTime, part } from "./format.js";
import { freshPen, hues, keepDrawn, outline, paint, Player } from "./canvas.js";
import { collectingFlag, colourings, dirtyFlag, marksKey, spaceName } from "./colouring.js";
import { agesIn, drawAges } from "./ages.js";
import { offerNearest } from "./pauses.js";

const cellBytes = 6; // as in heapmap.go
const frameInterval = 220; // milliseconds between frames, when the map plays

/** @param {Frame} frame */
function captionOf({ pause, after, caption, time, used, live }) {
  const between = after ? `After pause ${formatCount(after)}. ` : "";
  const alive = live === null ? "and the heap is too broken to tell which are live" : `${formatSize(live)} live`;
  return `${pause ? `Pause ${formatCount(pause)}. ` : between}${caption}, at ${formatTime(time)}: ${formatSize(used)} of objects, ${alive}.`;
}

/**
 * What any frame has. The legend tells of it all, so that it stands still while the map plays.
 * @param {string[]} frames the bytes of each
 */
function featuresOf(frames) {
  let flags = 0, uncommitted = false;
  for (const bytes of frames) {
    for (let at = 0; at < bytes.length; at += cellBytes) {
      uncommitted ||= !bytes.charCodeAt(at);
      flags |= bytes.charCodeAt(at + cellBytes - 1);
    }
  }
  return { flags, uncommitted };
}

export class HeapMapView {
  /**
   * @param {HTMLElement} root
   * @param {ReportData} data
   * @param {HeapMap} map
   * @param {import("./view.js").RunView} view
   * @param {AbortSignal} gone
   */
  constructor(root, data, map, view, gone) {
    this.root = root;
    this.data = data;
    this.map = map;
    this.view = view;
    this.bytes = map.frames.map((frame) => atob(frame.cells));
    this.features = featuresOf(this.bytes);
    this.ages = agesIn(map);
    /** The index of the frame, or -1 if the selected pause has none. */
    this.shown = -1;
    /** The index of the square that is pointed at, or -1. */
    this.square = -1;
    // A power of two keeps a space's edge on a row's, and the map about twice as wide as high.
    this.columns = 2 ** Math.round(Math.log2(Math.sqrt(map.addresses.length * 2.2)));
    this.canvas = part(root, "map", HTMLCanvasElement);
    this.mode = part(root, "map-mode", HTMLSelectElement);
    this.player = new Player(part(root, "map-player", HTMLElement), frameInterval, (index) => view.chooseFrame(index), gone);
    this.player.last = map.frames.length - 1;
    part(root, "age-chart", HTMLElement).hidden = this.ages.length < 2;

    this.mode.addEventListener("change", () => {
      this.draw();
      view.changed();
    });
    this.canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const side = this.canvas.clientWidth / this.columns;
      this.point(Math.floor(offsetY / side) * this.columns + Math.floor(offsetX / side));
      view.lookAt(map.addresses[this.square]);
    });
    this.canvas.addEventListener("keydown", (event) => this.press(event));
    keepDrawn(this.canvas, () => this.draw(), gone);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { columns } = this;
    const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, Home: -Infinity, End: Infinity, Enter: 0 }[event.key];
    if (move === undefined || event.altKey) return;
    event.preventDefault();
    this.point(this.square < 0 && event.key !== "End" ? 0 : this.square + move);
    if (event.key === "Enter") this.view.lookAt(this.map.addresses[this.square]);
  }

  /** @param {number} square */
  point(square) {
    this.square = clamp(square, 0, this.map.addresses.length - 1);
    this.draw();
  }

  /** @param {string | undefined} name */
  colourBy(name) {
    this.mode.value = name && Object.hasOwn(colourings, name) ? name : "space";
  }

  get colourState() {
    return this.mode.value === "space" ? undefined : this.mode.value;
  }

  /**
   * The frame from which the address counts: the pause's first, or else the last before it.
   * @param {Pause | undefined} pause
   */
  baseFrame(pause) {
    const { frames } = this.map;
    if (!pause) return 0;
    const first = frames.findIndex((frame) => (frame.pause || frame.after) >= pause.number);
    return frames[first]?.pause === pause.number ? first : Math.max((first < 0 ? frames.length : first) - 1, 0);
  }

  /**
   * The frame that is shown when a pause is selected, or -1.
   * @param {Pause | undefined} pause
   */
  openingFrame(pause) {
    const { frames } = this.map;
    const failing = frames.findIndex((frame) => frame.fails && (frame.pause || frame.after) === (pause?.number ?? 0));
    if (failing >= 0) return failing;
    return pause ? frames.findIndex((frame) => frame.pause === pause.number) : frames.length - 1;
  }

  /**
   * @param {Pause | undefined} pause
   * @param {number} offset
   */
  frameFrom(pause, offset) {
    return clamp(this.baseFrame(pause) + offset, 0, this.map.frames.length - 1);
  }

  /** @param {Pause | undefined} pause */
  frameState(pause) {
    return this.shown === this.openingFrame(pause) ? undefined : String(this.shown - this.baseFrame(pause));
  }

  /**
   * @param {number} index of a frame, or -1
   * @param {Pause | undefined} pause
   */
  show(index, pause) {
    this.shown = index;
    this.player.position = index < 0 ? this.baseFrame(pause) : index;
    const caption = index < 0 ? `Pause ${formatCount(pause?.number ?? 0)} has no heap map.` : captionOf(this.map.frames[index]);
    this.player.scrub.ariaValueText = caption;
    part(this.root, "frame-caption", HTMLElement).textContent = caption;
    const lack = part(this.root, "no-map", HTMLElement);
    lack.hidden = index >= 0;
    if (index < 0 && pause) {
      const mapped = new Set(this.map.frames.map((frame) => frame.pause));
      const offer = offerNearest(this.data.pauses, pause, "a map", (p) => mapped.has(p.number), this.view.choose);
      lack.replaceChildren(element("p", "", "A map takes time and room, so not every pause has one."), ...offer);
    }
    this.draw();
  }

  /** @param {number} index */
  cell(index) {
    const [spaceNumber, used, live, marked, age, flags] = Array.from({ length: cellBytes }, (_, i) => this.bytes[this.shown].charCodeAt(index * cellBytes + i));
    const space = spaceNumber ? this.map.spaces[spaceNumber] : "";
    return { space, used: used / 255, live: live / 255, marked: marked / 255, age, flags };
  }

  describeSquare() {
    const size = formatSize(this.map.cellSize);
    if (this.square < 0 || this.shown < 0) return `Each square is ${size} of the heap, in address order. Click one, or use the arrow keys and Enter.`;
    const { space, used, live } = this.cell(this.square), where = `The ${size} at ${formatAddress(this.map.addresses[this.square])}`;
    if (!space) return `${where}: not committed.`;
    const alive = this.map.frames[this.shown].live === null ? "" : `, ${Math.round(100 * live)}% live`;
    return `${where}: ${spaceName(space)}, ${Math.round(100 * used)}% used${alive}.`;
  }

  draw() {
    const count = this.map.addresses.length, side = this.canvas.clientWidth / this.columns;
    const { pen, ink, faint } = freshPen(this.canvas, Math.ceil(count / this.columns) * side);
    const { layers, key } = colourings[this.mode.value], size = side - (side > 8 ? 1.5 : 0.5);
    for (let i = 0; i < count && this.shown >= 0; i++) {
      const c = this.cell(i), x = (i % this.columns) * side, y = Math.floor(i / this.columns) * side;
      if (!c.space) outline(pen, faint, 0.2, x + 0.5, y + 0.5, size - 1, size - 1);
      for (const [colour, opacity, share] of c.space ? layers(c) : []) paint(pen, colour, opacity, x, y + size * (1 - share), size, size * share);
      if (c.flags & collectingFlag) outline(pen, ink, 1, x + 0.5, y + 0.5, size - 1, size - 1);
      if (c.flags & dirtyFlag) paint(pen, ink, 1, x + size * 0.35, y + size * 0.35, size * 0.3, size * 0.3);
      if (i === this.square) outline(pen, hues.vermilion, 3, x + 1, y + 1, size - 2, size - 2);
    }
    const { flags, uncommitted } = this.features;
    fillLegend(part(this.root, "map-legend", HTMLElement), [...key(this.map.spaces.slice(1).sort()), ...marksKey(flags, uncommitted)]);
    part(this.root, "map-scale", HTMLElement).textContent = this.describeSquare();
    drawAges(part(this.root, "ages", HTMLCanvasElement), this.ages, this.map.frames[this.shown]);
  }
}
