// One run's view, in which every panel speaks of the selected pause.
import { clamp, element, lastAtMost, part, stamp } from "./format.js";
import { Timeline } from "./timeline.js";
import { showTrends } from "./trends.js";
import { HeapMapView } from "./heapmap.js";
import { ObjectsView } from "./objects.js";
import { showPause } from "./details.js";
import { showFigures } from "./figures.js";
import { failureBanner } from "./failure.js";
import { showCharts } from "./charts.js";
import { showFindings } from "./findings.js";
import { showLog } from "./log.js";

/**
 * A whole number from the address, or undefined if it has none.
 * @param {string | undefined} text
 */
function wholeNumber(text) {
  return text && Number.isFinite(Number(text)) ? Math.floor(Number(text)) : undefined;
}

/** The index of the longest pause that the program met. @param {Pause[]} pauses */
function longestOf(pauses) {
  const lengths = pauses.map((pause) => (pause.cause === "shutdown" ? -1 : pause.length));
  return lengths.reduce((best, length, i) => (length > lengths[best] ? i : best), 0);
}

/**
 * Some pauses have no map. One that has is better to open at, unless it is far shorter than the longest.
 * @param {ReportData} data
 */
function longestWithAMap({ pauses, map }) {
  const numbers = new Set(map?.frames.map((frame) => frame.pause));
  const longest = longestOf(pauses);
  const mapped = pauses.filter(({ number, cause, length }) => numbers.has(number) && cause !== "shutdown" && 2 * length >= pauses[longest].length);
  return mapped.length ? pauses.indexOf(mapped[longestOf(mapped)]) : longest;
}

export class RunView {
  /**
   * Lays a run out in an element, in place of what was there. It shows a pause once it is opened.
   * @param {HTMLElement} root
   * @param {ReportData} data
   * @param {Scales} scales
   * @param {() => void} changed told whenever the user changes the state
   * @param {AbortSignal} gone ends the view's timers and listeners
   */
  constructor(root, data, scales, changed, gone) {
    this.root = root;
    this.data = data;
    this.changed = changed;
    this.selected = -1;
    /** The index of the pause that is shown unless the address names another. */
    this.opening = data.failure?.pause ? this.indexOf(data.failure.pause) : longestWithAMap(data);
    /** @param {Pause} pause */
    this.choose = (pause) => this.choosePause(this.indexOf(pause.number));

    root.replaceChildren(stamp("run-template"));
    this.failure = data.failure ? failureBanner(data, data.failure, () => this.goToFailure()) : undefined;
    if (this.failure) root.prepend(this.failure);
    this.hideWhatIsLacking();
    showFigures(root, data);
    showLog(root, data);
    showFindings(root, data, (evidence) => this.chooseEvidence(evidence));
    showCharts(root, data, scales, gone);
    this.timeline = new Timeline(root, data, scales, (index) => this.choosePause(index), changed, gone);
    showTrends(root, this.timeline, scales, gone);
    this.objects = data.map && data.pauses.length ? new ObjectsView(root, data, this.choose, changed, gone) : undefined;
    this.map = data.map ? new HeapMapView(root, data, data.map, this, gone) : undefined;
    this.addPauseControls();
  }

  hideWhatIsLacking() {
    const { pauses, map, log } = this.data;
    const lacking = [!pauses.length && ".of-pauses", !map && ".of-vm", log ? ".of-writer" : ".of-reader"];
    for (const about of this.root.querySelectorAll(lacking.filter(Boolean).join())) about.toggleAttribute("hidden", true);
  }

  addPauseControls() {
    const { pauses } = this.data;
    const buttons = { previous: () => this.selected - 1, next: () => this.selected + 1, longest: () => longestOf(pauses) };
    for (const [name, index] of Object.entries(buttons)) {
      const button = part(this.root, `${name}-pause`, HTMLButtonElement);
      button.disabled = !pauses.length;
      button.addEventListener("click", () => this.choosePause(index()));
    }
    for (const trouble of new Set(pauses.flatMap((pause) => pause.troubles ?? []))) {
      const troubled = pauses.filter((pause) => pause.troubles?.includes(trouble));
      const name = troubled.length > 1 ? `Next ${trouble}` : `The ${trouble}`;
      const button = element("button", `to-${trouble}`, name);
      button.addEventListener("click", () => this.choose(troubled.find((p) => p.number > pauses[this.selected].number) ?? troubled[0]));
      part(this.root, "zoom-in", HTMLElement).before(button);
    }
    this.timeline.canvas.addEventListener("keydown", (event) => {
      const index = { ArrowLeft: this.selected - 1, ArrowRight: this.selected + 1, Home: 0, End: Infinity }[event.key];
      if (index === undefined || event.altKey) return;
      event.preventDefault();
      this.choosePause(index);
    });
  }

  /** @returns {Pause | undefined} */
  get pause() {
    return this.data.pauses[this.selected];
  }

  /** @param {number} number of a pause */
  indexOf(number) {
    return lastAtMost(this.data.pauses, (pause) => pause.number, number);
  }

  /**
   * What sets the view apart from how it opens by itself.
   * @returns {ViewState}
   */
  get state() {
    const place = { frame: this.map?.frameState(this.pause), ...this.objects?.state };
    const moved = this.selected !== this.opening || Object.values(place).some(Boolean);
    return {
      pause: moved ? this.pause?.number.toString() : undefined,
      ...place,
      colour: this.map?.colourState,
      zoom: this.timeline.zoom ? String(this.timeline.zoom) : undefined,
    };
  }

  /** @param {ViewState} state */
  open({ pause, frame, colour, step, object, zoom }) {
    const number = wholeNumber(pause), offset = wholeNumber(frame);
    const index = number === undefined ? this.opening : this.indexOf(number);
    this.map?.player.stop();
    this.map?.colourBy(colour);
    if (this.map && offset !== undefined) this.showFrame(this.map.frameFrom(this.data.pauses[index], offset));
    else this.showPause(index);
    this.objects?.open(wholeNumber(step), wholeNumber(object));
    this.timeline.zoomTo(wholeNumber(zoom) ?? 0);
  }

  /**
   * @param {number} index of the pause
   * @param {number} frame its index, or -1 if the pause has none
   */
  showPause(index, frame = this.map?.openingFrame(this.data.pauses[index]) ?? -1) {
    if (index !== this.selected) {
      this.selected = index;
      showPause(this.root, this.data, this.pause, this.choose);
      if (this.pause) this.objects?.showPause(this.pause);
    }
    this.map?.show(frame, this.pause);
    this.timeline.show(this.data.map?.frames[frame]?.time ?? this.pause?.start ?? this.data.elapsed, this.pause);
  }

  /** A frame between pauses belongs to the one before. @param {number} index */
  showFrame(index) {
    const frame = this.data.map?.frames[index];
    if (frame) this.showPause(this.indexOf(frame.pause || frame.after), index);
  }

  /** @param {number} index */
  chooseFrame(index) {
    this.showFrame(index);
    this.changed();
  }

  /** @param {number} index */
  choosePause(index) {
    this.map?.player.stop();
    this.showPause(clamp(index, 0, this.data.pauses.length - 1));
    this.changed();
  }

  /** @param {Evidence} evidence */
  chooseEvidence({ pause, timeNs }) {
    const index = this.data.pauses.findIndex((p) => p.number === pause);
    if (index >= 0) this.choosePause(index);
    else this.timeline.show(timeNs, this.pause);
    this.goTo("timeline");
  }

  goToFailure() {
    this.open({ colour: this.map?.colourState });
    this.changed();
    this.goTo(this.objects?.steps?.closeup.loss ? "objects" : "timeline");
  }

  /** @param {string} className of a canvas */
  goTo(className) {
    const canvas = part(this.root, className, HTMLCanvasElement);
    canvas.focus({ preventScroll: true });
    canvas.closest("section")?.scrollIntoView();
  }

  /** Shows the objects at an address, if the selected pause has any. @param {number} address */
  lookAt(address) {
    if (!this.objects?.steps) return;
    this.objects.pickNear(address);
    this.goTo("objects");
  }
}
