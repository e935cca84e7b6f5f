// A small heap's single objects, stepped through one pause.
import { clamp, element, fillLegend, formatAddress, formatCount, formatSize, part } from "./format.js";
import { freshPen, hues, keepDrawn, label, outline, paint, Player } from "./canvas.js";

// A step's kind, from heap.StepKind, and an object's colour.
const marked = 0, scanned = 1, moved = 2;
const white = 0, grey = 1, black = 2, gone = 3;

/** What each kind of step does to its object, by heap.StepKind. */
const stepStories = [
  "is reached and marked, and waits to be scanned", "is scanned: all that it points at has been reached",
  "is moved here", "was not reached, and is freed",
];

const whiteFill = "#fff", blackFill = "#111";

const rows = 8, rowPitch = 38, boxHeight = 20, addressWidth = 88, mostArrows = 400;

export class ObjectsView {
  /**
   * @param {HTMLElement} root
   * @param {ReportData} data
   * @param {AbortSignal} removed
   */
  constructor(root, data, removed) {
    this.closeups = data.closeups;
    this.closeup = data.closeups[0];
    this.canvas = part(root, "objects", HTMLCanvasElement);
    this.story = part(root, "object-story", HTMLElement);
    this.chooser = part(root, "object-pause", HTMLSelectElement);
    this.player = new Player(part(root, "object-player", HTMLElement), 350, () => this.replay(), removed);
    this.start = 0;
    this.rowBytes = 1024;
    this.current = 0;
    this.addresses = [0];
    this.colours = new Uint8Array();
    /** Where each object that has moved came from. @type {Map<number, number>} */
    this.origins = new Map();
    /** @type {Map<number, DOMRect>} */
    this.boxes = new Map();

    for (const { pause } of data.closeups) {
      this.chooser.append(element("option", "", `pause ${pause}, ${data.pauses.find((p) => p.number === pause)?.kind ?? ""}`));
    }
    this.chooser.addEventListener("change", () => this.open(this.chooser.selectedIndex));
    for (const [name, factor] of Object.entries({ closer: 0.5, farther: 2 })) {
      part(root, name, HTMLButtonElement).addEventListener("click", () => {
        this.rowBytes = clamp(this.rowBytes * factor, 128, 1 << 19);
        this.look(this.addresses[this.current]);
      });
    }
    this.canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      for (const [object, box] of this.boxes) {
        if (offsetX >= box.left && offsetX <= box.right && offsetY >= box.top && offsetY <= box.bottom) this.inspect(object);
      }
    });
    fillLegend(part(root, "object-legend", HTMLElement), [
      [whiteFill, "white: not reached"], [hues.grey, "grey: reached, not scanned"], [blackFill, "black: scanned"],
      [hues.green, "bar above: a root holds it"], [`${hues.orange}55`, "its place before it moved"],
      [hues.vermilion, "this step, and its references"],
    ]);
    keepDrawn(this.canvas, () => this.draw(), removed);
    this.open(0);
  }

  /** @param {number} index */
  open(index) {
    this.chooser.selectedIndex = index;
    this.closeup = this.closeups[index];
    const sizes = [...this.closeup.sizes].sort((a, b) => a - b);
    const perRow = Math.max((this.canvas.clientWidth - addressWidth) / 44, 4);
    this.rowBytes = 2 ** Math.floor(Math.log2(sizes[sizes.length >> 1] * perRow));
    this.player.last = this.closeup.steps.length / 3;
    this.player.position = 0;
    this.replay();
  }

  /**
   * Shows the objects at an address, in the given pause if that one was followed.
   * @param {number} address
   * @param {number} pause
   */
  zoom(address, pause) {
    const index = this.closeups.findIndex((c) => c.pause === pause);
    if (index >= 0 && index !== this.chooser.selectedIndex) this.open(index);
    this.look(address);
    this.canvas.scrollIntoView({ block: "nearest" });
  }

  /** Works out every object's place and colour after the steps so far. */
  replay() {
    const { steps, addresses, sizes, pause } = this.closeup, done = this.player.position;
    this.addresses = [...addresses];
    this.colours = new Uint8Array(addresses.length);
    this.origins = new Map();
    for (const object of this.closeup.marked) this.colours[object] = black;
    for (let i = 0; i < 3 * done; i += 3) this.apply(steps[i], steps[i + 1], steps[i + 2]);

    const latest = 3 * Math.max(done - 1, 0), kind = steps[latest];
    this.current = steps[latest + 1];
    const address = this.addresses[this.current];
    if (done) {
      const from = kind === moved ? ` from ${formatAddress(this.origins.get(this.current) ?? 0)}` : "";
      this.story.textContent = `Step ${formatCount(done)} of ${formatCount(steps.length / 3)}: `
        + `the object at ${formatAddress(address)} (${formatSize(sizes[this.current])}) ${stepStories[kind]}${from}.`;
    } else {
      this.story.textContent = `Pause ${pause} begins with ${formatCount(addresses.length)} objects `
        + `and ${formatCount(this.closeup.roots.length)} roots.`;
    }
    if (address < this.start || address >= this.start + rows * this.rowBytes) this.look(address);
    else this.draw();
  }

  /**
   * @param {number} kind
   * @param {number} object
   * @param {number} to the address that it moved to
   */
  apply(kind, object, to) {
    if (kind === moved) {
      this.origins.set(object, this.addresses[object]);
      this.addresses[object] = to;
      this.colours[object] ||= grey;
    } else {
      this.colours[object] = kind === marked ? grey : kind === scanned ? black : gone;
    }
  }

  /** @param {number} object */
  inspect(object) {
    const targets = this.closeup.targets[object].map((target) => formatAddress(this.addresses[target]));
    const listed = targets.slice(0, 4).join(", ") + (targets.length > 4 ? ` and ${targets.length - 4} more` : "");
    this.story.textContent = `The object at ${formatAddress(this.addresses[object])} `
      + `(${formatSize(this.closeup.sizes[object])}) points at ${listed || "nothing"}.`;
    this.current = object;
    this.draw();
  }

  /** @param {number} address */
  look(address) {
    this.start = Math.max(Math.floor(address / this.rowBytes) - 2, 0) * this.rowBytes;
    this.draw();
  }

  /**
   * The boxes, one to a row, of the visible part of an object.
   * @param {number} address
   * @param {number} size
   */
  place(address, size) {
    const scale = (this.canvas.clientWidth - addressWidth - 2) / this.rowBytes, boxes = [];
    const end = Math.min(address + size - this.start, rows * this.rowBytes);
    for (let at = Math.max(address - this.start, 0); at < end;) {
      const row = Math.floor(at / this.rowBytes), upTo = Math.min(end, (row + 1) * this.rowBytes);
      const x = addressWidth + (at % this.rowBytes) * scale;
      boxes.push(new DOMRect(x, 14 + row * rowPitch, Math.max((upTo - at) * scale - 2, 0.5), boxHeight));
      at = upTo;
    }
    return boxes;
  }

  draw() {
    const { pen, faint } = freshPen(this.canvas, rows * rowPitch + 6);
    const { sizes, roots } = this.closeup, held = new Set(roots);
    for (let row = 0; row < rows; row++) {
      label(pen, formatAddress(this.start + row * this.rowBytes), faint, "left", 0, 14 + row * rowPitch + boxHeight / 2);
    }
    for (const [object, origin] of this.origins) {
      for (const box of this.place(origin, sizes[object])) paint(pen, hues.orange, 0.33, box.x, box.y, box.width, box.height);
    }
    this.boxes.clear();
    this.addresses.forEach((address, object) => {
      const colour = this.colours[object];
      if (colour === gone && object !== this.current) return;
      for (const box of this.place(address, sizes[object])) {
        if (!this.boxes.has(object)) this.boxes.set(object, box);
        const fill = colour === white ? whiteFill : colour === grey ? hues.grey : blackFill;
        if (colour !== gone) paint(pen, fill, 1, box.x, box.y, box.width, box.height);
        const current = object === this.current;
        outline(pen, current ? hues.vermilion : faint, current ? 3 : 1, box.x, box.y, box.width, box.height);
        if (held.has(object)) paint(pen, hues.green, 1, box.x, box.y - 6, box.width, 4);
      }
    });
    if (this.boxes.size <= mostArrows) for (const object of this.boxes.keys()) this.arrows(pen, object, false);
    this.arrows(pen, this.current, true);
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
    for (const target of this.closeup.targets[object].slice(0, mostArrows)) this.arrow(pen, object, target, highlighted);
  }

  /**
   * Draws a reference. One that leaves the view is drawn, if asked, as a stub towards its target.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} object
   * @param {number} target
   * @param {boolean} stub
   */
  arrow(pen, object, target, stub) {
    const from = this.boxes.get(object), to = this.boxes.get(target);
    if (!from || (!to && !stub)) return;
    const x = from.x + from.width / 2, y = from.y + from.height / 2;
    const tipX = to ? to.x + Math.min(to.width / 2, 8) : x;
    const tipY = to ? to.y : y + (this.addresses[target] < this.start ? -22 : 22);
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
