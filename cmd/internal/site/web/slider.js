// A slider over a list of numbers, which can also stand at a number that the list lacks.
import { element } from "../../report/web/format.js";

export class Slider {
  /**
   * @param {string} name is the class of its input
   * @param {string} label
   * @param {(value: number) => string} format
   * @param {(value: number) => void} moved is called only for the user's moves
   */
  constructor(name, label, format, moved) {
    this.format = format;
    /** @type {number[]} */
    this.stops = [];
    this.input = Object.assign(document.createElement("input"), { type: "range", className: name });
    this.shown = element("b", `${name}-value`);
    this.input.ariaLabel = label;
    this.root = element("label", "slider", element("span", "", `${label} `, this.shown), this.input);
    this.offered = "";
    this.input.addEventListener("input", () => {
      const value = this.stops[this.input.valueAsNumber];
      this.say(format(value));
      moved(value);
    });
  }

  /**
   * @param {number[]} stops
   * @param {number} value becomes a stop if it is none
   * @param {string} remark follows the value, such as " (default)"
   */
  set(stops, value, remark = "") {
    // An added stop stays for as long as it can, or the others would shift under a hand that drags.
    const keep = String(stops) === this.offered && this.stops.includes(value);
    if (!keep) this.stops = [...new Set([...stops, value])].sort((a, b) => a - b);
    this.offered = String(stops);
    this.input.disabled = false;
    this.input.max = String(this.stops.length - 1);
    this.input.valueAsNumber = this.stops.indexOf(value);
    this.say(this.format(value) + remark);
  }

  /** @param {string} why */
  disable(why) {
    this.input.disabled = true;
    this.say(why);
  }

  /** @param {string} text */
  say(text) {
    this.shown.textContent = text;
    this.input.ariaValueText = text;
  }
}
