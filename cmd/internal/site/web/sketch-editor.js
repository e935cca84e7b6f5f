// What choosing spots on the board does to the sketch, and the prompt under the board that says what to choose next.
import { part } from "../../report/web/format.js";
import { addObject, moveObject, obstacle, placeName, point, removeObject } from "./sketch-edits.js";
import { listenToBoard } from "./sketch-gestures.js";

/** @typedef {(sketch: Sketch, step: SketchStep) => void} Edit */

export class Editor {
  /**
   * @param {import("./sketch-board.js").Board} board
   * @param {(edit: Edit) => void} change
   * @param {() => void} onPick
   */
  constructor(board, change, onPick) {
    this.board = board;
    this.change = change;
    this.onPick = onPick;
    /** @type {SketchSpot | undefined} */
    this.picked = undefined;
    this.text = part(document, "prompt-text", HTMLElement);
    this.nullButton = part(document, "set-null", HTMLButtonElement);
    this.removeButton = part(document, "remove-object", HTMLButtonElement);
    this.cancelButton = part(document, "unpick", HTMLButtonElement);
    for (const button of [this.nullButton, this.removeButton, this.cancelButton]) {
      button.addEventListener("click", () => {
        const { picked } = this;
        this.board.root.querySelector(/** @type {"button"} */ ("[aria-pressed=true]"))?.focus({ preventScroll: true });
        if (picked && button !== this.cancelButton) this.erase(picked);
        else this.unpick();
      });
    }
    addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.unpick();
    });
    listenToBoard(board, this);
  }

  get isDrawing() {
    return this.board.step?.kind === "drawing";
  }

  /** @param {SketchSpot} spot */
  choose(spot) {
    const { place, name } = this.picked ?? {};
    const { cell } = spot;
    if (spot === this.picked) this.unpick();
    else if (place && (spot.name || cell !== undefined)) this.apply((sketch, step) => point(sketch, step, place, spot));
    else if (cell === undefined) this.pick(spot);
    else if (name) this.apply((sketch) => moveObject(sketch, name, cell));
    else if (this.isDrawing) this.apply((sketch) => addObject(sketch, cell));
    else this.complain("A new object needs a pointer to it: choose a root or a slot first.");
  }

  /** @param {SketchSpot} spot */
  pick(spot) {
    const { step } = this.board;
    const problem = step && spot.place && obstacle(step, spot.place.holder);
    if (problem) {
      this.complain(problem);
      return false;
    }
    this.onPick();
    this.setPicked(spot, spot.place
      ? `Point ${placeName(spot.place)} at an object, or at + for a new one.`
      : `Choose an empty place for ${spot.name}.`);
    return true;
  }

  unpick() {
    const { step } = this.board;
    if (!step) return;
    this.setPicked(undefined, this.isDrawing
      ? "Add an object with +. To make a pointer, choose a root or a slot, and then its target."
      : obstacle(step, "") || "The program can run here. To store, choose a root or a slot, and then its target.");
  }

  /** @param {SketchSpot} spot */
  erase({ place, name }) {
    if (place) this.pointAt(place, "");
    else if (name && this.isDrawing) this.apply((sketch) => removeObject(sketch, name));
    else if (name) this.complain("Only the collector frees objects. To take one out of the drawing, go back to step 0.");
  }

  /** @param {SketchPlace} place @param {string} name */
  pointAt(place, name) {
    this.apply((sketch, step) => point(sketch, step, place, { name }));
  }

  /** @param {Edit} edit */
  apply(edit) {
    this.unpick();
    this.change(edit);
  }

  /** @param {string} problem */
  complain(problem) {
    this.setPicked(undefined, problem);
    this.text.classList.add("problem");
  }

  /** @param {SketchSpot | undefined} spot @param {string} prompt */
  setPicked(spot, prompt) {
    this.picked = spot;
    this.board.showPicked(spot);
    this.text.classList.remove("problem");
    if (this.text.textContent !== prompt) this.text.textContent = prompt; // or a screen reader repeats it at each step
    this.nullButton.hidden = !spot?.place;
    this.removeButton.hidden = !spot || Boolean(spot.place) || !this.isDrawing;
    this.cancelButton.hidden = !spot;
  }
}
