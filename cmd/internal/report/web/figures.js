// What is said of the whole run: its figures, warnings and notes.
import { element, formatCount, formatSize, formatTime, part, tableRow } from "./format.js";
import { pauseMeanings } from "./pauses.js";

/**
 * @param {number | null} value
 * @param {(value: number) => string} format
 */
export function orUnknown(value, format) {
  return value === null ? "unknown" : format(value);
}

/**
 * What each figure is, by its name.
 * @type {Record<string, string | undefined>}
 */
export const figureMeanings = {
  throughput: "The share of the time outside pauses. Collector work in that time still slows the program.",
  "longest pause": "The longest that the program stood still.",
  pauses: "How often the collector stopped the program.",
  "of them quanta": "Metronome's short, regular pauses.",
  "time paused": "All the program's pauses together.",
  "virtual time": "How long the program ran on the simulated machine, pauses included.",
  "time in the log": "From the log's first entry to its last.",
  "time covered": "By the log, or by the simulated run.",
  allocated: "All the objects that the program made.",
  "live at the end": "What the roots still reached.",
  policy: "The collector.",
  "heap limit": "The most that the heap may grow to.",
  "allocation rate": "Bytes allocated in a second, on average.",
  "promotion rate": "Bytes that left the young generation alive in a second, on average.",
  findings: "The troubles that the log shows.",
};

/**
 * Keeps a reader from taking metronome's shutdown for a pause that the program met.
 * @param {ReportData} data
 */
function describeShutdown({ workload }) {
  return `After the program had ended, the collector paused for ${formatTime(workload.shutdown)} to shut down. `
    + "That counts among the pauses, but not in the program's time, throughput or longest pause.";
}

/** @param {ReportData} data */
function throughputOf({ summary, workload, log }) {
  if (summary.pauses === null || !summary.elapsedNs || log?.onlyAPause) return "unknown";
  const percent = 100 * workload.throughput;
  // A server that seldom collects would otherwise seem never to.
  return `${percent.toFixed(log && percent > 99.9 && percent < 100 ? 3 : 1)}%`;
}

/**
 * The figures at the head of the page, by name.
 * @param {ReportData} data
 * @returns {Record<string, string>}
 */
export function headlineFigures(data) {
  const { summary, workload, log, percentiles } = data;
  const met = workload.shutdown ? workload.maxPause : summary.maxPauseNs;
  const longest = summary.pauses === 0 || (workload.shutdown && !met) ? "none" : orUnknown(met, formatTime);
  const figures = { throughput: throughputOf(data), "longest pause": longest };
  const pauses = orUnknown(summary.pauses, formatCount);
  const elapsed = orUnknown(summary.elapsedNs, (all) => formatTime(workload.shutdown && !log ? workload.end : all));
  const allocated = orUnknown(summary.allocatedBytes, formatSize);
  if (!log) return { ...figures, pauses, "virtual time": elapsed, allocated, "live at the end": orUnknown(summary.liveBytes, formatSize) };
  const covered = { "time in the log": elapsed, allocated };
  if (!log.heartbeats) return { ...figures, pauses, "time paused": orUnknown(summary.pausedNs, (all) => formatTime(all - workload.shutdown)), ...covered };
  // The summary counts quanta among the pauses, and has them even where the heartbeats are lost, as in a recording.
  const single = percentiles.reduce((sum, row) => sum + row.count, 0);
  return { ...figures, pauses, "of them quanta": orUnknown(summary.pauses, (all) => formatCount(all - single)), ...covered };
}

/** @param {ReportData["percentiles"][number]} row */
function percentileRow({ kind, count, median, p99, longest }) {
  const row = tableRow(kind, formatCount(count), ...[median, p99, longest].map(formatTime));
  row.firstElementChild?.append(element("small", "meaning", pauseMeanings[kind] ?? ""));
  return row;
}

/**
 * @param {HTMLElement} root
 * @param {ReportData} data
 */
export function showFigures(root, data) {
  const command = part(root, "command", HTMLElement);
  command.textContent = data.command;
  command.hidden = !data.command;
  const warnings = part(root, "warnings", HTMLElement);
  warnings.append(...data.warnings.map((warning) => element("p", "alert", `Warning: ${warning.replace(/\.$/, "")}.`)));
  warnings.hidden = !data.warnings.length;
  for (const [name, value] of Object.entries(headlineFigures(data))) {
    const meaning = element("dd", "meaning", figureMeanings[name] ?? "");
    part(root, "figures", HTMLElement).append(element("div", "", element("dt", "", name), element("dd", "", value), meaning));
  }
  const shutdown = part(root, "shutdown", HTMLElement);
  shutdown.hidden = !data.workload.shutdown;
  if (data.workload.shutdown) shutdown.textContent = describeShutdown(data);
  part(root, "percentiles", HTMLElement).append(...data.percentiles.map(percentileRow));
  part(root, "notes", HTMLElement).append(...data.notes.map((note) => element("li", "", note)));
}
