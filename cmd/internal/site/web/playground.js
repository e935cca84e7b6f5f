// The playground: one or two sets of controls, each over the run that it describes.
import { element, formatSize, formatTime, part, stamp } from "../../report/web/format.js";
import { showRun } from "../../report/web/view.js";
import { ask, pageData } from "./engine.js";

/** @type {Choices} */
const choices = pageData();
const sides = part(document, "sides", HTMLElement);
const compare = part(document, "compare", HTMLInputElement);

/**
 * Sizes in steps of a half and a third, spelled as on the command line.
 * @param {number} fromKiB
 * @param {number} toKiB
 * @param {string} suffix of each label
 * @returns {[string, string][]}
 */
function sizeStops(fromKiB, toKiB, suffix = "") {
  const stops = [];
  for (let k = fromKiB; k <= toKiB; k *= 2) stops.push(k, 1.5 * k);
  return stops.slice(0, -1).map((k) => [k % 1024 ? `${k}k` : `${k / 1024}m`, formatSize(1024 * k) + suffix]);
}

const restTime = 60; // milliseconds for which a slider must rest before its run starts

/**
 * Each slider's stops, as a value and its label. The empty value leaves the default.
 * @type {Record<string, [string, string][]>}
 */
const sliders = {
  heap: [["", "as suggested"], ...sizeStops(1 << 10, 1 << 20)],
  nursery: [["", "default"], ...sizeStops(512, 1 << 19)],
  live: [["", "default"], ...sizeStops(128, 1 << 18)],
  rate: [["", "default"], ...sizeStops(1 << 14, 1 << 22, "/s")],
  time: [10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000].map((ms) => [`${ms}ms`, formatTime(1e6 * ms)]),
};

/** @type {Record<string, string>} */
const defaults = { workload: choices.workloads[0].name, collector: choices.collectors[0].name, time: "100ms" };

class Side {
  /** @param {string} prefix of its keys in the address bar */
  constructor(prefix) {
    this.prefix = prefix;
    this.root = element("div", "side", stamp("side-template"));
    this.request = new AbortController();
    this.view = new AbortController();
    this.timer = 0;
    for (const [name, offered] of Object.entries({ workload: choices.workloads, collector: choices.collectors })) {
      this.select(name).append(...offered.map((choice) => new Option(choice.name)));
    }
    for (const [name, stops] of Object.entries(sliders)) this.slider(name).max = String(stops.length - 1);
    part(this.root, "settings", HTMLElement).addEventListener("input", () => {
      this.rerun();
      saveState();
    });
  }

  /** @param {string} name */
  select(name) {
    return part(this.root, name, HTMLSelectElement);
  }

  /** @param {string} name */
  slider(name) {
    return part(this.root, name, HTMLInputElement);
  }

  /** The settings that apply to the chosen workload and collector. */
  get query() {
    const query = new URLSearchParams({ workload: this.select("workload").value, collector: this.select("collector").value });
    for (const [name, stops] of Object.entries(sliders)) {
      const [value] = stops[this.slider(name).valueAsNumber];
      if (value && !this.slider(name).disabled) query.set(name, value);
    }
    return query;
  }

  /** @param {(name: string) => string | null} read */
  load(read) {
    for (const name of ["workload", "collector"]) {
      this.select(name).value = read(name) ?? "";
      this.select(name).value ||= defaults[name];
    }
    for (const [name, stops] of Object.entries(sliders)) {
      const wanted = read(name) ?? defaults[name];
      this.slider(name).valueAsNumber = Math.max(stops.findIndex(([value]) => value === wanted), 0);
    }
    this.rerun();
  }

  labelControls() {
    const workload = choices.workloads[this.select("workload").selectedIndex];
    const collector = choices.collectors[this.select("collector").selectedIndex];
    const about = [workload, collector].map(({ name, summary }) => `${name}: ${summary}.`);
    part(this.root, "about", HTMLElement).textContent = about.join(" ");
    /** @type {Record<string, boolean>} */
    const idle = { live: !workload.liveKey, rate: !workload.rateKey, nursery: !collector.generational };
    for (const [name, stops] of Object.entries(sliders)) {
      const slider = this.slider(name), text = idle[name] ? "n/a" : stops[slider.valueAsNumber][1];
      slider.disabled = idle[name] ?? false;
      slider.ariaValueText = text;
      part(this.root, `${name}-value`, HTMLElement).textContent = text;
    }
  }

  /** Drops the run that is under way, and asks for a new one once the slider rests. */
  rerun() {
    this.labelControls();
    this.cancel();
    this.root.ariaBusy = "true";
    this.request = new AbortController();
    this.timer = setTimeout(() => this.fetchRun(this.request.signal), restTime);
  }

  cancel() {
    this.request.abort();
    clearTimeout(this.timer);
  }

  /** @param {AbortSignal} signal */
  async fetchRun(signal) {
    /** @type {ReportData | {refused: string}} */
    const answer = await ask("run", this.query, signal);
    if (signal.aborted) return;
    const run = part(this.root, "run", HTMLElement), colour = run.querySelector("select.map-mode");
    this.view.abort();
    this.view = new AbortController();
    const kept = new URLSearchParams(colour instanceof HTMLSelectElement ? { colour: colour.value } : {});
    if ("refused" in answer) run.replaceChildren(element("p", "alert", answer.refused));
    else showRun(run, answer, this.view.signal, kept);
    this.root.ariaBusy = "false";
  }
}

const firstSide = new Side(""), secondSide = new Side("b.");

function saveState() {
  const state = new URLSearchParams();
  for (const side of compare.checked ? [firstSide, secondSide] : [firstSide]) {
    for (const [name, value] of side.query) state.set(side.prefix + name, value);
  }
  history.replaceState(null, "", `?${state}`);
}

compare.addEventListener("change", () => {
  if (compare.checked) {
    sides.append(secondSide.root);
    secondSide.load((name) => firstSide.query.get(name));
  } else {
    secondSide.cancel();
    secondSide.root.remove();
  }
  saveState();
});

const saved = new URLSearchParams(location.search);
compare.checked = [...saved.keys()].some((name) => name.startsWith(secondSide.prefix));
for (const side of compare.checked ? [firstSide, secondSide] : [firstSide]) {
  sides.append(side.root);
  side.load((name) => saved.get(side.prefix + name));
}
