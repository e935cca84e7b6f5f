// Two runs side by side, on the same scales, under a table of the figures of both.
import { element, formatCount, formatSize, formatTime, part, stamp, tableRow } from "./format.js";
import { formatRate, meanRate } from "./trends.js";
import { scalesOf } from "./scales.js";
import { findingName } from "./findings.js";
import { headlineFigures, orUnknown } from "./figures.js";
import { showRun } from "./view.js";

const sideNames = ["A", "B"];

/**
 * A run's column of the table, by the rows' names.
 * @param {ReportData} data
 * @returns {Record<string, string>}
 */
function comparedFigures(data) {
  const { summary, percentiles, trends, findings } = data;
  return {
    policy: summary.collector || "unknown",
    "heap limit": orUnknown(summary.maxHeapBytes || null, formatSize),
    ...headlineFigures(data),
    "time paused": orUnknown(summary.pausedNs, formatTime),
    "allocation rate": orUnknown(meanRate(trends.allocated), formatRate),
    "promotion rate": orUnknown(meanRate(trends.promoted), formatRate),
    ...Object.fromEntries(percentiles.map(({ kind, count, median }) => [`${kind}: count, median`, `${formatCount(count)}, ${formatTime(median)}`])),
    findings: findings.map(findingName).join(", ") || "none",
  };
}

/** @param {ReportData[]} runs */
function comparisonRows(runs) {
  const columns = runs.map(comparedFigures);
  const names = new Set(columns.flatMap(Object.keys).sort((a, b) => Number(a === "findings") - Number(b === "findings")));
  return [...names].map((name) => tableRow(name, ...columns.map((column) => column[name] ?? "–")));
}

/**
 * @param {HTMLElement} root
 * @param {ReportData[]} runs
 */
export function showComparison(root, runs) {
  root.replaceChildren(stamp("comparison-template"));
  part(root, "compared-names", HTMLElement).append(...runs.map(({ log, command }, i) =>
    element("th", "", element("b", `side-name side-${i}`, sideNames[i]), log?.title ?? command)));
  part(root, "compared", HTMLElement).append(...comparisonRows(runs));

  const sameTime = part(root, "same-time", HTMLInputElement);
  const sides = runs.map((_, i) => element("div", `run side-${i}`));
  part(root, "pair", HTMLElement).append(...sides);
  let view = new AbortController();
  function showSides() {
    view.abort();
    view = new AbortController();
    const scales = scalesOf(runs, sameTime.checked);
    sides.forEach((side, i) => {
      showRun(side, runs[i], view.signal, new URLSearchParams(), scales);
      // Like parts share a row of the grid, however long those above them are.
      [...side.children].forEach((child, row) => child instanceof HTMLElement && child.style.setProperty("--row", String(row + 1)));
      for (const heading of side.querySelectorAll("section > h2, header > h2, .about-log")) heading.setAttribute("data-side", sideNames[i]);
    });
  }
  sameTime.addEventListener("change", showSides);
  showSides();
}
