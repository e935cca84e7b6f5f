// What is said of the whole run: its figures, warnings, notes and two small charts.
import { element, formatCount, formatSize, formatTime, part } from "./format.js";
import { freshPen, hues, keepDrawn, label, paint } from "./canvas.js";

/**
 * @param {number | null} value
 * @param {(value: number) => string} format
 */
function orUnknown(value, format) {
  return value === null ? "unknown" : format(value);
}

/**
 * Keeps a reader from taking metronome's shutdown for a pause that the program met.
 * @param {ReportData} data
 */
function describeShutdown({ summary, workload }) {
  const text = `The collector paused for ${formatTime(workload.shutdown)} to shut down, after the workload had ended. `
    + "Throughput and utilisation leave that out.";
  if (!workload.maxPause) return `${text} It is the only pause.`;
  if (summary.maxPauseNs === workload.maxPause) return text;
  return `${text} It is the longest pause; the longest while the workload ran was ${formatTime(workload.maxPause)}.`;
}

/**
 * The figures at the head of the page, by name.
 * @param {ReportData} data
 */
function headlineFigures({ summary, workload }) {
  const shutdownIsLongest = (summary.maxPauseNs ?? 0) > workload.maxPause;
  return {
    throughput: summary.pauses === null || !summary.elapsedNs ? "unknown" : `${(100 * workload.throughput).toFixed(1)}%`,
    [shutdownIsLongest ? "longest pause (shutdown)" : "longest pause"]: orUnknown(summary.maxPauseNs, formatTime),
    pauses: orUnknown(summary.pauses, formatCount),
    "virtual time": orUnknown(summary.elapsedNs, formatTime),
    allocated: orUnknown(summary.allocatedBytes, formatSize),
    "live at the end": orUnknown(summary.liveBytes, formatSize),
  };
}

/**
 * Round times from low to high for a logarithmic axis: powers of ten, or 1, 2 and 5 times them if those are few.
 * @param {number} low
 * @param {number} high
 */
function logTicks(low, high) {
  const mostTicks = 5;
  const decades = Math.log10(high / low);
  const multiples = decades < 1.7 ? [1, 2, 5] : [1];
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power += Math.ceil(decades / mostTicks)) {
    ticks.push(...multiples.map((multiple) => multiple * 10 ** power));
  }
  return ticks.filter((tick) => tick >= low && tick <= high);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {LineChart} chart
 */
function drawChart(canvas, { xLabel, yLabel, points }) {
  const height = 200, top = 26, base = height - 38, left = 42;
  const { pen, width, ink, faint, rule } = freshPen(canvas, height);
  const right = width - 20;
  // An axis that spans a factor of three always has a tick.
  const first = points[0].x, last = points[points.length - 1].x;
  const margin = Math.sqrt(Math.max((3 * first) / last, 1));
  const low = first / margin, high = last * margin;
  /** @param {number} time */
  const x = (time) => left + (Math.log(time / low) / Math.log(high / low)) * (right - left);
  /** @param {number} percent */
  const y = (percent) => base - (percent / 100) * (base - top);

  for (const percent of [0, 25, 50, 75, 100]) {
    paint(pen, rule, 1, left, y(percent), right - left, 1);
    label(pen, `${percent}%`, faint, "right", left - 6, y(percent));
  }
  for (const time of logTicks(low, high)) {
    paint(pen, rule, 1, x(time), top, 1, base - top);
    label(pen, formatTime(time), faint, "center", x(time), base + 12);
  }
  label(pen, yLabel, ink, "left", 0, 8);
  label(pen, xLabel, ink, "center", (left + right) / 2, base + 30);
  pen.beginPath();
  for (const point of points) pen.lineTo(x(point.x), y(point.y));
  pen.strokeStyle = hues.blue;
  pen.lineWidth = 2.5;
  pen.lineJoin = "round";
  pen.stroke();
}

/**
 * @param {LineChart} chart
 * @param {AbortSignal} gone
 */
function chartSection(chart, gone) {
  const canvas = document.createElement("canvas");
  canvas.className = "line-chart";
  canvas.role = "img";
  canvas.ariaLabel = chart.title;
  keepDrawn(canvas, () => drawChart(canvas, chart), gone);
  return element("section", "", element("h2", "", chart.title), canvas, element("p", "hint", chart.caption));
}

/** @param {ReportData["percentiles"][number]} row */
function percentileRow({ kind, count, median, p99, longest }) {
  const cells = [kind, formatCount(count), ...[median, p99, longest].map(formatTime)];
  return element("tr", "", ...cells.map((text) => element("td", "", text)));
}

/**
 * @param {HTMLElement} root
 * @param {ReportData} data
 * @param {AbortSignal} gone
 */
export function showFigures(root, data, gone) {
  const command = part(root, "command", HTMLElement);
  command.textContent = data.command;
  command.hidden = !data.command;
  command.after(...data.warnings.map((warning) => element("p", "alert", `Warning: ${warning}.`)));
  const outOfMemory = part(root, "out-of-memory", HTMLElement);
  outOfMemory.hidden = data.summary.outcome !== "out-of-memory";
  outOfMemory.append(" ", data.shortage);
  for (const [name, value] of Object.entries(headlineFigures(data))) {
    part(root, "figures", HTMLElement).append(element("div", "", element("dt", "", name), element("dd", "", value)));
  }
  if (data.workload.shutdown) part(root, "figures", HTMLElement).after(element("p", "shutdown", describeShutdown(data)));
  part(root, "charts", HTMLElement).append(...data.charts.map((chart) => chartSection(chart, gone)));
  part(root, "percentiles", HTMLElement).append(...data.percentiles.map(percentileRow));
  part(root, "notes", HTMLElement).append(...data.notes.map((note) => element("li", "", note)));
}
