// The picture of the heap at one step. Every root, slot, object and empty cell in it is a button.
import { element } from "../../report/web/format.js";
import { drawArrows, svgElement } from "./sketch-arrows.js";
import { allObjects, choices, obstacle, placeName } from "./sketch-edits.js";

/** The word on an object, so that its state never rests on colour. @type {Record<string, string>} */
const stateWords = { idle: "", condemned: "dead", lost: "LOST" };

export class Board {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.arrows = svgElement("svg", { class: "arrows", "aria-hidden": "true" });
    /** @type {Map<HTMLElement, SketchSpot>} */
    this.spots = new Map();
    /** @type {SketchStep | undefined} */
    this.step = undefined;
    root.style.setProperty("--columns", String(choices.limits.columns));
    new ResizeObserver(() => this.drawPointers()).observe(root);
  }

  /** What a button stands for, given it or something in it. @param {EventTarget | null} target */
  spotAt(target) {
    const button = target instanceof Element && target.closest("button");
    return button ? this.spots.get(button) : undefined;
  }

  /** @param {string} key is a place, a name, or a cell's number */
  button(key) {
    return [...this.spots.keys()].find((button) => button.dataset.spot === key);
  }

  /**
   * @param {Sketch} sketch
   * @param {SketchStep} step
   */
  show(sketch, step) {
    const focused = [...this.spots.keys()].find((button) => button === document.activeElement);
    const focusedCell = [...this.root.children].findIndex((cell) => cell.contains(focused ?? null));
    this.step = step;
    this.spots.clear();
    const roots = step.roots.map((target, index) =>
      element("div", "cell root-cell", element("div", "box root", element("small", "", `root${index + 1}`), this.slot(step, "", index, target))));
    const cells = Array.from({ length: choices.limits.cells }, (_, cell) => this.cell(sketch, step, cell));
    this.root.replaceChildren(...roots, ...cells, this.arrows);
    this.drawPointers();
    if (focused) (this.button(focused.dataset.spot ?? "") ?? this.root.children[focusedCell].querySelector("button"))?.focus();
  }

  /** @param {SketchSpot | undefined} picked */
  showPicked(picked) {
    this.root.classList.toggle("picking", Boolean(picked));
    for (const [button, spot] of this.spots) {
      if (spot.cell === undefined) button.ariaPressed = String(spot === picked);
    }
  }

  /**
   * @param {SketchSpot} spot
   * @param {string} className
   * @param {string} label
   * @param {(Node | string)[]} content
   */
  newButton(spot, className, label, ...content) {
    const button = element("button", className, ...content);
    button.dataset.spot = spot.place ? placeName(spot.place) : spot.name ?? String(spot.cell);
    button.ariaLabel = label;
    this.spots.set(button, spot);
    return button;
  }

  /** @param {SketchStep} step @param {string} holder @param {number} index @param {string} target */
  slot(step, holder, index, target) {
    const place = { holder, index };
    const dangles = step.dangling.some((other) => placeName(other) === placeName(place));
    const label = `${placeName(place)} ${target ? `points at ${target}` : "is null"}${dangles ? ", and dangles" : ""}`;
    const button = this.newButton({ place, name: holder }, "slot", label, target || "·", dangles ? "!" : "");
    button.title = label;
    button.dataset.target = target;
    button.classList.toggle("dangling", dangles);
    button.classList.toggle("locked", obstacle(step, holder) !== "");
    return button;
  }

  /** @param {Sketch} sketch @param {SketchStep} step @param {number} cell */
  cell(sketch, step, cell) {
    const object = step.objects.find((each) => each.cell === cell);
    if (object) return element("div", "cell", this.object(step, object));
    const absent = allObjects(sketch).find((each) => each.cell === cell);
    if (absent) return element("div", "cell", element("small", "absent", `${absent.name}'s place`));
    const { columns } = choices.limits;
    const label = `Empty place, row ${Math.floor(cell / columns) + 1}, column ${cell % columns + 1}`;
    return element("div", "cell", this.newButton({ cell }, step.kind === "drawing" ? "empty open" : "empty", label, "+"));
  }

  /** @param {SketchStep} step @param {SketchShown} object */
  object(step, { name, state, slots, notes }) {
    const word = stateWords[state] ?? state;
    const label = [`Object ${name}`, word, ...notes].filter(Boolean).join(", ");
    const box = element("div", `box object is-${state}`,
      this.newButton({ name }, "name", label, element("b", "", name), element("small", "", word)),
      ...slots.map((target, index) => this.slot(step, name, index, target)),
      element("div", "tags", ...notes.map((note) => element("span", "tag", note))));
    box.classList.toggle("subject", step.subjects.includes(name));
    return box;
  }

  drawPointers() {
    const pointers = [...this.spots.keys()].flatMap((slot) => {
      const holder = slot.parentElement;
      const target = this.button(slot.dataset.target ?? "")?.parentElement;
      if (!holder || !target) return [];
      const isDead = holder.matches(".is-freed, .is-lost, .is-condemned");
      return [{ slot, holder, target, className: slot.matches(".dangling") ? "dangling" : isDead ? "dead" : "" }];
    });
    drawArrows(this.arrows, pointers, [...this.root.querySelectorAll(".box, .tag")]);
  }
}
