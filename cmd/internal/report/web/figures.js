// What is said of the whole run: its figures, warnings and notes.
import { element, formatCount, formatSize, formatTime, part, tableRow } from "./format.js";

/**
 * @param {number | null} value
 * @param {(value: number) => string} format
 */
export function orUnknown(value, format) {
  return value === null ? "unknown" : format(value);
}

/**
 * Keeps a reader from taking metronome's shutdown for a pause that the program met.
 * @param {ReportData} data
 */
function describeShutdown({ summary, workload, log }) {
  const program = log ? "program" : "workload";
  const text = `The collector paused for ${formatTime(workload.shutdown)} to shut down, after the ${program} had ended. `
    + (log ? "Throughput leaves that out." : "Throughput and utilisation leave that out.");
  if (!workload.maxPause) return `${text} It is the only pause.`;
  if ((summary.maxPauseNs ?? 0) <= workload.maxPause) return text;
  return `${text} It is the longest pause; the longest while the ${program} ran was ${formatTime(workload.maxPause)}.`;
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
  const shutdownIsLongest = workload.shutdown > 0 && (summary.maxPauseNs ?? 0) > workload.maxPause;
  const longest = summary.pauses === 0 ? "none" : orUnknown(summary.maxPauseNs, formatTime);
  const figures = {
    throughput: throughputOf(data),
    [shutdownIsLongest ? "longest pause (shutdown)" : "longest pause"]: longest,
  };
  const pauses = orUnknown(summary.pauses, formatCount), elapsed = orUnknown(summary.elapsedNs, formatTime);
  const allocated = orUnknown(summary.allocatedBytes, formatSize);
  if (!log) return { ...figures, pauses, "virtual time": elapsed, allocated, "live at the end": orUnknown(summary.liveBytes, formatSize) };
  const covered = { "time in the log": elapsed, allocated };
  if (!log.heartbeats) return { ...figures, pauses, "time paused": orUnknown(summary.pausedNs, formatTime), ...covered };
  // The summary counts quanta among the pauses, and has them even where the heartbeats are lost, as in a recording.
  const single = percentiles.reduce((sum, row) => sum + row.count, 0);
  return { ...figures, pauses, "of them quanta": orUnknown(summary.pauses, (all) => formatCount(all - single)), ...covered };
}

/** @param {ReportData["percentiles"][number]} row */
function percentileRow({ kind, count, median, p99, longest }) {
  return tableRow(kind, formatCount(count), ...[median, p99, longest].map(formatTime));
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
  warnings.append(...data.warnings.map((warning) => element("p", "alert", `Warning: ${warning}.`)));
  warnings.hidden = !data.warnings.length;
  const outOfMemory = part(root, "out-of-memory", HTMLElement);
  outOfMemory.hidden = data.summary.outcome !== "out-of-memory";
  // A real program can catch the error and go on.
  if (data.log) outOfMemory.textContent = "The heap ran out of memory.";
  outOfMemory.append(" ", data.shortage);
  for (const [name, value] of Object.entries(headlineFigures(data))) {
    part(root, "figures", HTMLElement).append(element("div", "", element("dt", "", name), element("dd", "", value)));
  }
  const shutdown = part(root, "shutdown", HTMLElement);
  shutdown.hidden = !data.workload.shutdown;
  if (data.workload.shutdown) shutdown.textContent = describeShutdown(data);
  part(root, "percentiles", HTMLElement).append(...data.percentiles.map(percentileRow));
  part(root, "notes", HTMLElement).append(...data.notes.map((note) => element("li", "", note)));
}
