// Two runs side by side, on the same scales, under a table of the figures of both.
import { element, formatCount, formatSize, formatTime, part, stamp, tableRow } from "./format.js";
import { formatRate, meanRate } from "./trends.js";
import { scalesOf } from "./scales.js";
import { findingName } from "./findings.js";
import { headlineFigures, orUnknown } from "./figures.js";
import { showRun } from "./view.js";

const sideNames = ["A", "B"];
const absent = "–";

/**
 * A run's column of the table, by the rows' names.
 * @param {ReportData} data
 * @returns {Record<string, string>}
 */
function comparedFigures(data) {
  const { summary, percentiles, trends, findings } = data;
  const mayPromote = ["gencon", "balanced", ""].includes(summary.collector ?? "") || trends.promoted.length > 0;
  return {
    policy: summary.collector || "unknown",
    "heap limit": orUnknown(summary.maxHeapBytes || null, formatSize),
    ...headlineFigures(data),
    "time paused": orUnknown(summary.pausedNs, formatTime),
    "allocation rate": orUnknown(meanRate(trends.allocated), formatRate),
    "promotion rate": mayPromote ? orUnknown(meanRate(trends.promoted), formatRate) : absent,
    ...Object.fromEntries(percentiles.map(({ kind, count, median }) => [kind, `${formatCount(count)}, median ${formatTime(median).replace(" ", "\u00a0")}`])),
    findings: findings ? findings.map(findingName).join(", ") || "none" : absent,
  };
}

/** @param {ReportData[]} runs */
function comparisonRows(runs) {
  const columns = runs.map(comparedFigures);
  /** @type {string[]} */
  const names = [];
  // A row that only one run has goes after the row that it follows there.
  for (const own of columns.map(Object.keys)) {
    for (const [i, name] of own.entries()) {
      if (!names.includes(name)) names.splice(names.indexOf(own[i - 1]) + 1, 0, name);
    }
  }
  return names.map((name) => tableRow(name, ...columns.map((column) => column[name] ?? absent)));
}

/** @param {number} side */
function sideBadge(side) {
  return element("b", `side-name side-${side}`, sideNames[side]);
}

/**
 * Fits a run's view into the grid that both share, and marks its parts as its own.
 * @param {HTMLElement} view
 * @param {string} name
 */
function pairUp(view, name) {
  for (const evidence of view.querySelectorAll(".findings details")) evidence.removeAttribute("open");
  for (const heading of view.querySelectorAll("h2, .log-facts, .command, .alert, .shutdown, .notes li")) heading.setAttribute("data-side", name);
  // Like parts share a row, however long those above them are.
  for (const [row, child] of [...view.children].entries()) child.setAttribute("style", `--row: ${row + 1}`);
}

/**
 * @param {HTMLElement} root
 * @param {ReportData[]} runs
 */
export function showComparison(root, runs) {
  root.replaceChildren(stamp("comparison-template"));
  part(root, "compared-titles", HTMLElement).append(...runs.map(({ title }, i) => element("p", "", sideBadge(i), title)));
  part(root, "compared-names", HTMLElement).append(...runs.map((_, i) => element("th", "", sideBadge(i))));
  part(root, "compared", HTMLElement).append(...comparisonRows(runs));

  const sameTime = part(root, "same-time", HTMLInputElement);
  const views = runs.map((_, i) => element("div", `run side-${i}`));
  part(root, "pair", HTMLElement).append(...views);
  let shown = new AbortController();
  function showBoth() {
    shown.abort();
    shown = new AbortController();
    const scales = scalesOf(runs, sameTime.checked);
    for (const [i, view] of views.entries()) {
      showRun(view, runs[i], shown.signal, new URLSearchParams(), scales);
      pairUp(view, sideNames[i]);
    }
  }
  sameTime.addEventListener("change", showBoth);
  showBoth();
}
