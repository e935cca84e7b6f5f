// The experiment or an exercise of a lesson: its controls, its few figures, and how near it is to solved.
import { element, part } from "../../report/web/format.js";
import { Slider } from "./slider.js";

/** @typedef {{root: HTMLElement, set: (position: number) => void}} Widget */

/**
 * @param {LessonControl} control
 * @param {(position: number) => void} moved
 * @returns {Widget}
 */
function makeWidget({ name, label, stops, isList }, moved) {
  if (!isList) {
    const slider = new Slider(`control-${name}`, label, (position) => stops[position].label, moved);
    return { root: slider.root, set: (position) => slider.set([...stops.keys()], position) };
  }
  const list = Object.assign(document.createElement("select"), { className: `control-${name}` });
  list.append(...stops.map((stop) => new Option(stop.label)));
  list.addEventListener("input", () => moved(list.selectedIndex));
  return { root: element("label", "slider", element("span", "", label), list), set: (position) => (list.selectedIndex = position) };
}

export class Activity {
  /**
   * @param {HTMLElement} root
   * @param {number} number is 0 for the experiment
   * @param {LessonControl[]} controls
   * @param {(key: string, value: string) => void} moved
   */
  constructor(root, number, controls, moved) {
    this.root = root;
    this.number = number;
    this.controls = controls.map((control) => {
      const key = number ? `${number}.${control.name}` : control.name; // in the address
      return { ...control, key, widget: makeWidget(control, (position) => moved(key, control.stops[position].value)) };
    });
    part(root, "sliders", HTMLElement).append(...this.controls.map(({ widget }) => widget.root));
  }

  /** @param {URLSearchParams} state */
  setControls(state) {
    for (const { key, start, stops, widget } of this.controls) {
      const positionOf = (/** @type {string | null} */ value) => stops.findIndex((stop) => stop.value === value);
      const asked = positionOf(state.get(key));
      widget.set(asked >= 0 ? asked : positionOf(start));
    }
  }

  /** @param {URLSearchParams} state */
  isChanged(state) {
    return this.controls.some(({ key, start }) => (state.get(key) ?? start) !== start);
  }

  /** A value that no control has is passed on too, so that the answer says what is wrong. @param {URLSearchParams} state */
  query(state) {
    const query = new URLSearchParams(this.number ? { exercise: String(this.number) } : {});
    for (const { key, name, start } of this.controls) query.set(name, state.get(key) ?? start);
    return query;
  }

  /** @param {LessonOutcome} [outcome] is left out when there is none to show */
  show(outcome) {
    this.root.querySelectorAll(".key-figures tbody tr").forEach((row, figure) => {
      row.querySelectorAll("td").forEach((cell, run) => (cell.textContent = outcome?.cells[figure][run] ?? ""));
    });
    if (!this.number) return;
    const verdict = outcome?.verdict;
    this.root.querySelectorAll(".checks li").forEach((item, index) => {
      const check = verdict?.checks[index];
      item.classList.toggle("met", check?.met === true);
      item.classList.toggle("unmet", check?.met === false);
      part(item, "remark", HTMLElement).textContent = check?.remark ?? "";
    });
    const met = verdict?.checks.filter((check) => check.met).length;
    const words = verdict?.solved ? "Solved." : `Not yet: ${met} of ${verdict?.checks.length} met.`;
    part(this.root, "verdict", HTMLElement).textContent = verdict ? words : "";
    part(this.root, "why", HTMLElement).hidden = !verdict?.solved;
  }
}
