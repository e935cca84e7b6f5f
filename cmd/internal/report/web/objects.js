// The panel that steps through the selected pause, object by object.
import { clamp, element, fillLegend, formatAddress, formatCount, offsetOf, part } from "./format.js";
import { keepDrawn, Player } from "./canvas.js";
import { offerNearest, pauseLabel } from "./pauses.js";
import { Steps } from "./steps.js";
import { ObjectRows } from "./objectrows.js";
import { describeObject, objectKey } from "./objectwords.js";

const stepInterval = 350; // milliseconds

export class ObjectsView {
  /**
   * @param {HTMLElement} root
   * @param {ReportData} data
   * @param {(pause: Pause) => void} choose
   * @param {() => void} changed told whenever the user changes the state
   * @param {AbortSignal} gone
   */
  constructor(root, data, choose, changed, gone) {
    this.root = root;
    this.data = data;
    this.choose = choose;
    this.changed = changed;
    this.canvas = part(root, "objects", HTMLCanvasElement);
    this.chooser = part(root, "object-pause", HTMLSelectElement);
    this.player = new Player(part(root, "object-player", HTMLElement), stepInterval, (step) => this.chooseStep(step), gone);
    /** Both are undefined while the selected pause has no objects. @type {Steps | undefined} */
    this.steps = undefined;
    /** @type {ObjectRows | undefined} */
    this.rows = undefined;
    /** The address that the user asked about. @type {number | undefined} */
    this.sought = undefined;
    /** The object that is highlighted, or -1. */
    this.current = -1;

    const numbers = new Set(data.closeups.map((closeup) => closeup.pause));
    this.followed = data.pauses.filter((pause) => numbers.has(pause.number));
    this.chooser.append(...this.followed.map((pause) => new Option(`pause ${formatCount(pause.number)}, ${pauseLabel(pause)}`)));
    this.chooser.hidden = !this.followed.length;
    this.chooser.addEventListener("change", () => choose(this.followed[this.chooser.selectedIndex - 1]));
    for (const [name, factor] of Object.entries({ closer: 0.5, farther: 2 })) {
      part(root, name, HTMLButtonElement).addEventListener("click", () => {
        this.rows?.zoom(factor);
        this.tell();
      });
    }
    const field = part(root, "object-address", HTMLInputElement);
    part(root, "find-object", HTMLButtonElement).addEventListener("click", () => this.find(field.value));
    field.addEventListener("keydown", (event) => event.key === "Enter" && this.find(field.value));
    this.canvas.addEventListener("click", (event) => this.pick(this.rows?.objectAt(event.offsetX, event.offsetY) ?? -1));
    this.canvas.addEventListener("keydown", (event) => this.press(event));
    keepDrawn(this.canvas, () => this.rows?.draw(this.current), gone);
  }

  /** A pause in which an object was lost opens at its end, and any other at its start. */
  get openingStep() {
    return this.steps?.closeup.loss ? this.steps.count : 0;
  }

  /** @returns {ViewState} */
  get state() {
    return {
      step: this.steps && this.steps.done !== this.openingStep ? String(this.steps.done) : undefined,
      object: this.sought === undefined ? undefined : formatAddress(this.sought),
    };
  }

  /** @param {Pause} pause */
  showPause(pause) {
    const closeup = this.data.closeups.find((each) => each.pause === pause.number);
    const lack = part(this.root, "no-objects", HTMLElement);
    this.player.stop();
    this.chooser.selectedIndex = this.followed.indexOf(pause) + 1;
    part(this.root, "with-objects", HTMLElement).hidden = !closeup;
    lack.hidden = Boolean(closeup);
    this.steps = closeup && new Steps(closeup, this.data.summary.collector === "refcount");
    this.rows = this.steps && new ObjectRows(this.canvas, this.steps);
    this.sought = undefined;
    if (this.steps) return this.layOut(this.steps);
    const text = this.followed.length ? `Pause ${formatCount(pause.number)} has no view of single objects.`
      : "No pause was followed object by object. That needs a collection in a heap with few objects, such as -Xmx2m gives.";
    lack.replaceChildren(element("p", "", text), ...offerNearest(this.followed, pause, "objects", () => true, this.choose));
  }

  /** @param {Steps} steps */
  layOut(steps) {
    const { chapters, loss } = steps.closeup;
    const filled = chapters.filter(({ step }, i) => step < (chapters[i + 1]?.step ?? steps.count));
    part(this.root, "chapters", HTMLElement).replaceChildren(...filled.filter(({ step }) => step > 0).map(({ step, name }) => {
      const button = element("button", "", `To the ${name === "collection" ? "next collection" : name}`);
      button.addEventListener("click", () => this.chooseStep(steps.firstOf(step, name)));
      return button;
    }));
    part(this.root, "object-player", HTMLElement).hidden = !steps.count;
    part(this.root, "only-nearby", HTMLElement).hidden = !loss?.nearby;
    fillLegend(part(this.root, "object-legend", HTMLElement), objectKey(steps));
    this.player.last = steps.count;
    this.open(undefined, undefined);
  }

  /**
   * @param {number | undefined} step
   * @param {number | undefined} shown an address, as the events show it
   */
  open(step, shown) {
    if (!this.steps) return;
    this.player.position = clamp(step ?? this.openingStep, 0, this.steps.count);
    this.steps.replay(this.player.position);
    this.sought = shown === undefined ? undefined : offsetOf(shown);
    this.tell();
  }

  /** @param {number} step */
  chooseStep(step) {
    this.open(step, undefined);
    this.changed();
  }

  /** @param {string} text */
  find(text) {
    const digits = /^(?:0x)?([0-9a-f]{1,13})$/i.exec(text.trim())?.[1];
    const address = digits === undefined ? undefined : offsetOf(parseInt(digits, 16));
    if (address !== undefined) return this.seek(address);
    this.say(`Give an address in the heap, such as ${formatAddress(this.steps?.addresses[0] ?? 0)}.`);
  }

  /** @param {number} address */
  seek(address) {
    this.player.stop();
    this.sought = address;
    this.tell();
    this.changed();
  }

  /** @param {number} object -1 picks nothing */
  pick(object) {
    if (this.steps && object >= 0) this.seek(this.steps.addresses[object]);
  }

  /** Picks the object at an address, or else the next one. @param {number} address */
  pickNear(address) {
    const next = this.steps?.next(address, 1) ?? -1, cellSize = this.data.map?.cellSize ?? 0;
    const within = this.steps && next >= 0 && this.steps.addresses[next] < address + cellSize;
    if (within) this.pick(next);
    else this.seek(address);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!this.steps || !this.rows || event.altKey) return;
    const { rowBytes } = this.rows, here = this.steps.addresses[this.current] ?? this.sought ?? 0;
    const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -rowBytes, ArrowDown: rowBytes }[event.key];
    if (move) this.pick(this.steps.next(here + move, Math.sign(move)));
    else if (event.key === "Enter") this.pick(this.steps.closeup.targets[this.current]?.[0] ?? -1);
    else return;
    event.preventDefault();
  }

  /** @param {(string | Node)[]} words */
  say(...words) {
    part(this.root, "object-story", HTMLElement).replaceChildren(...words);
  }

  /** Tells of the object that was asked about, or else of the loss, or else of the latest step. */
  tell() {
    const { steps, rows, sought } = this;
    if (!steps || !rows) return;
    const loss = steps.done === steps.count ? steps.closeup.loss : undefined;
    const ofLoss = [loss?.holder ?? -1, loss?.lost ?? -1].filter((object) => object >= 0);
    const picked = sought === undefined ? ofLoss[0] ?? -1 : steps.find(sought);
    this.current = picked < 0 && sought === undefined ? steps.current : picked;
    /** @param {number} object */
    const follow = (object) => {
      this.pick(object);
      this.canvas.focus({ preventScroll: true }); // the link is gone
    };
    if (picked >= 0) this.say(...describeObject(steps, picked, follow));
    else this.say(sought === undefined ? steps.story : `There is no object at ${formatAddress(sought)}.`);
    const inView = ofLoss.includes(picked) ? ofLoss : [this.current];
    rows.look(inView.map((object) => steps.addresses[object] ?? sought));
    rows.draw(this.current);
  }
}
