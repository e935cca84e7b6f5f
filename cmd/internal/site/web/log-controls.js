// The controls of a fitted model. They show what the address says, and change only the address.
import { formatSize, part } from "../../report/web/format.js";
import { goTo, runKeys, settingKeys, stateOf } from "./log-address.js";
import { KiB, parseSize, sizeStops, spellSize } from "./sizes.js";
import { Slider } from "./slider.js";

/** The real VM refuses a smaller nursery. */
const leastSize = 512 * KiB;

/**
 * Stops around the log's own size, which stays among them wherever the slider goes.
 * @param {number} own
 * @param {number} most
 */
function stopsAround(own, most) {
  const least = Math.max(2 ** Math.floor(Math.log2(own / 8)), leastSize);
  return [...sizeStops(least, most, 4), own];
}

export class Controls {
  /** @param {HTMLElement} root */
  constructor(root) {
    /** @type {Fitted | undefined} */
    this.fitted = undefined;
    /** One drag is one step for Back. */
    this.dragging = false;
    this.policy = part(root, "policy", HTMLSelectElement);
    this.heap = new Slider("heap", "Heap", formatSize, (size) => this.move("heap", size));
    this.nursery = new Slider("nursery", "Nursery", formatSize, (size) => this.move("nursery", size));
    this.ownSettings = part(root, "own-settings", HTMLButtonElement);
    this.logAlone = part(root, "log-alone", HTMLButtonElement);
    const sliders = part(root, "sliders", HTMLElement);
    sliders.append(this.heap.root, this.nursery.root);
    sliders.addEventListener("change", () => (this.dragging = false));
    this.policy.addEventListener("change", () => this.go(stateOf(settingKeys), { policy: this.policy.value }));
    this.ownSettings.addEventListener("click", () => this.go(new URLSearchParams(), { policy: this.fitted?.own.policy ?? "" }));
    this.logAlone.addEventListener("click", () => this.go(new URLSearchParams(), {}));
  }

  /**
   * @param {string} key
   * @param {number} size
   */
  move(key, size) {
    this.go(stateOf(settingKeys), { [key]: spellSize(size) }, this.dragging);
    this.dragging = true;
  }

  /**
   * @param {URLSearchParams} settings
   * @param {Record<string, string>} changes
   * @param {boolean} [inPlace]
   */
  go(settings, changes, inPlace) {
    for (const [key, value] of Object.entries(changes)) settings.set(key, value);
    goTo(new URLSearchParams([...stateOf(["example", ...runKeys]), ...settings]), location.hash, inPlace);
  }

  /**
   * @param {Fitted} fitted
   * @param {URLSearchParams} settings
   */
  show(fitted, settings) {
    const { own, policies } = fitted;
    if (fitted !== this.fitted) {
      this.policy.replaceChildren(...policies.map(({ name }) => new Option(name === own.policy ? `${name} (as logged)` : name, name)));
    }
    this.fitted = fitted;
    this.policy.value = settings.get("policy") || own.policy;
    /** @param {string} policy */
    const hasNursery = (policy) => policies.some(({ name, hasNursery }) => name === policy && hasNursery);
    const heap = parseSize(settings.get("heap")) || own.heap, nursery = parseSize(settings.get("nursery")) || own.nursery;
    this.heap.set(stopsAround(own.heap, 8 * own.heap), heap, heap === own.heap ? " (as logged)" : "");
    const remark = hasNursery(own.policy) ? " (as logged)" : " (default)";
    // Stops that followed the heap would move this slider's thumb when the other is dragged.
    const stops = stopsAround(own.nursery, Math.max(own.heap, 4 * own.nursery));
    this.nursery.set(stops, nursery, nursery === own.nursery ? remark : "");
    if (!hasNursery(this.policy.value)) this.nursery.disable("none in this policy");
  }
}
