// The two charts of pauses against a logarithmic axis of time: their distribution, and utilisation.
import { element, formatTime, part } from "./format.js";
import { freshPen, hues, keepDrawn, label, paint } from "./canvas.js";

/** Times about a factor of ten apart, in nanoseconds: up to 100 s, then 10 minutes, 1 and 10 hours, 3 and 30 days. */
const decades = [...Array.from({ length: 12 }, (_, power) => 10 ** power), 600e9, 3600e9, 36_000e9, 259_200e9, 2_592_000e9];

/**
 * Round times from low to high for a logarithmic axis: decades, or 1, 2 and 5 times them if those are few.
 * @param {number} low
 * @param {number} high
 */
function logTicks(low, high) {
  const mostTicks = 5;
  const multiples = Math.log10(high / low) < 1.7 ? [1, 2, 5] : [1];
  const ticks = decades.flatMap((decade) => multiples.map((multiple) => multiple * decade)).filter((tick) => tick >= low && tick <= high);
  return ticks.filter((_, i) => i % Math.ceil(ticks.length / mostTicks) === 0);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {LineChart} chart
 * @param {[number, number]} range of the times
 */
function drawChart(canvas, { xLabel, yLabel, points }, [first, last]) {
  const height = 200, top = 26, base = height - 38, left = 42;
  const { pen, width, ink, faint, rule } = freshPen(canvas, height);
  const right = width - 20;
  // An axis that spans a factor of three always has a tick.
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
 * @param {[number, number]} range of the times
 * @param {AbortSignal} gone
 */
function chartSection(chart, range, gone) {
  const canvas = document.createElement("canvas");
  canvas.className = "line-chart";
  canvas.role = "img";
  canvas.ariaLabel = chart.title;
  keepDrawn(canvas, () => drawChart(canvas, chart, range), gone);
  const section = element("section", "", element("h2", "", chart.title), canvas, element("p", "hint", chart.caption));
  section.dataset.row = chart.title;
  return section;
}

/**
 * @param {HTMLElement} root
 * @param {ReportData} data
 * @param {Scales} scales
 * @param {AbortSignal} gone
 */
export function showCharts(root, data, scales, gone) {
  const charts = part(root, "charts", HTMLElement);
  charts.append(...data.charts.map((chart) => chartSection(chart, scales.charts[chart.title], gone)));
  charts.hidden = !data.charts.length && !data.map;
}
