// Two runs side by side, on the same scales, under a verdict and a table of the figures of both.
import { element, formatCount, formatSize, formatTime, part, stamp, tableRow } from "./format.js";
import { formatRate, meanRate } from "./trends.js";
import { scalesOf } from "./scales.js";
import { findingName } from "./findings.js";
import { figureMeanings, headlineFigures, orUnknown } from "./figures.js";
import { pauseMeanings } from "./pauses.js";
import { namesOf, verdictOf } from "./verdict.js";
import { RunView } from "./view.js";

const sideNames = ["A", "B"];
const absent = "–";

/**
 * A run's column of the table, by the rows' names.
 * @param {ReportData} data
 * @param {boolean} besideALog
 * @returns {Record<string, string>}
 */
function comparedFigures(data, besideALog) {
  const { summary, workload, percentiles, trends, findings } = data;
  const mayPromote = ["gencon", "balanced", ""].includes(summary.collector ?? "") || trends.promoted.length > 0;
  const { "virtual time": virtual, "time in the log": logged, ...headline } = headlineFigures(data);
  return {
    policy: summary.collector || "unknown",
    "heap limit": orUnknown(summary.maxHeapBytes || null, formatSize),
    [besideALog ? "time covered" : "virtual time"]: virtual ?? logged,
    ...headline,
    "time paused": orUnknown(summary.pausedNs, (all) => formatTime(all - workload.shutdown)),
    "allocation rate": orUnknown(meanRate(trends.allocated), formatRate),
    "promotion rate": mayPromote ? orUnknown(meanRate(trends.promoted), formatRate) : absent,
    ...Object.fromEntries(percentiles.map(({ kind, count, median }) => [kind, `${formatCount(count)}, ${count > 1 ? "median" : "of"} ${formatTime(median).replace(" ", "\u00a0")}`])),
    findings: findings ? findings.map(findingName).join(", ") || "none" : absent,
  };
}

/**
 * Joins lists of names. One that only one list has goes after the name that it follows there.
 * @param {string[][]} lists
 */
function interleave(lists) {
  /** @type {string[]} */
  const names = [];
  for (const own of lists) {
    for (const [i, name] of own.entries()) {
      if (!names.includes(name)) names.splice(names.indexOf(own[i - 1]) + 1, 0, name);
    }
  }
  return names;
}

/** @param {ReportData[]} runs */
function comparisonRows(runs) {
  const columns = runs.map((run) => comparedFigures(run, runs.some(({ log }) => log)));
  return interleave(columns.map(Object.keys)).flatMap((name) => {
    const cells = columns.map((column) => column[name] ?? absent), row = tableRow(name, ...cells);
    row.append(element("td", "meaning", figureMeanings[name] ?? pauseMeanings[name] ?? ""));
    return cells.some((cell) => cell !== absent) ? [row] : [];
  });
}

/** @param {number} side */
function sideBadge(side) {
  return element("b", `side-name side-${side}`, sideNames[side]);
}

/**
 * Fits a run's view into the grid that both share, and marks its parts as its own.
 * @param {HTMLElement} box
 * @param {string} name
 * @returns {HTMLElement[]} the alerts, which belong above the figures
 */
function pairUp(box, name) {
  for (const evidence of box.querySelectorAll(".findings details")) evidence.removeAttribute("open");
  for (const heading of box.querySelectorAll("h2, .log-facts, .command, .warnings .alert, .shutdown, .notes li")) heading.setAttribute("data-side", name);
  const alerts = /** @type {HTMLElement[]} */ ([...box.querySelectorAll(".run-failure, .warnings .alert")]);
  for (const alert of alerts) alert.remove();
  part(box, "warnings", HTMLElement).hidden = true;
  for (const group of box.querySelectorAll(".columns, .trends, .charts")) group.replaceWith(...group.children);
  return alerts;
}

/**
 * Gives like parts one row, however long those above them are.
 * @param {HTMLElement[]} boxes
 */
function alignRows(boxes) {
  const parts = boxes.map((box) => [...box.children]);
  const names = parts.map((own) => own.map((child) => child.getAttribute("data-row") ?? child.className));
  const rows = interleave(names);
  for (const [side, own] of parts.entries()) {
    for (const [i, child] of own.entries()) child.setAttribute("style", `--row: ${rows.indexOf(names[side][i]) + 1}`);
  }
}

/**
 * @param {HTMLElement} root
 * @param {ReportData[]} runs
 * @param {import("./address.js").Address} address
 * @param {AbortSignal} gone
 */
export function showComparison(root, runs, address, gone) {
  root.replaceChildren(stamp("comparison-template"));
  part(root, "run-verdict", HTMLElement).textContent = verdictOf(runs, namesOf(runs, sideNames));
  part(root, "compared-titles", HTMLElement).append(...runs.map(({ title }, i) => element("p", "", sideBadge(i), title)));
  part(root, "compared-names", HTMLElement).append(...runs.map((_, i) => element("th", "", sideBadge(i))));
  part(root, "compared", HTMLElement).append(...comparisonRows(runs));

  const sameTime = part(root, "same-time", HTMLInputElement);
  const boxes = runs.map((_, i) => element("div", `run side-${i}`));
  part(root, "pair", HTMLElement).append(...boxes);
  /** @type {RunView[]} */
  let views = [];
  let shown = new AbortController(), sharedTime = true;
  gone.addEventListener("abort", () => shown.abort());

  /** @param {number} side that the user changed, and whose zoom the other follows */
  function save(side) {
    if (sameTime.checked) views[1 - side].timeline.zoomTo(views[side].timeline.zoom);
    for (const [i, view] of views.entries()) address.write(i, i && sameTime.checked ? { ...view.state, zoom: undefined } : view.state);
  }

  function layOut() {
    shown.abort();
    shown = new AbortController();
    const scales = scalesOf(runs, sameTime.checked);
    views = boxes.map((box, side) => new RunView(box, runs[side], scales, () => save(side), shown.signal));
    const alerts = boxes.flatMap((box, side) => pairUp(box, sideNames[side]).map((alert) => element("div", `side-${side}`, alert)));
    part(root, "compared-alerts", HTMLElement).replaceChildren(...alerts);
    alignRows(boxes);
  }

  address.changed = () => {
    const same = address.values.get("time") !== "own";
    if (!views.length || same !== sharedTime) {
      sharedTime = same;
      sameTime.checked = same;
      layOut();
    }
    for (const [side, view] of views.entries()) view.open(address.read(side));
    save(0);
  };
  sameTime.addEventListener("change", () => {
    address.set({ time: sameTime.checked ? undefined : "own" });
    address.changed();
  });
  address.changed();
}
