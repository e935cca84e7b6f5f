// The small charts that follow the timeline: generations, rates, and a metronome log's heartbeats.
import { element, fillLegend, formatCount, formatSize, formatTime, lastAtMost, part } from "./format.js";
import { freshPen, hues, keepDrawn, label, paint } from "./canvas.js";
import { Plot, peakOf, sizeSwatch } from "./plot.js";
import { Timeline } from "./timeline.js";

/**
 * @typedef {object} Trend
 * @property {string} scale names the charts that share a scale in a comparison
 * @property {string} title
 * @property {string} caption
 * @property {(value: number) => string} format
 * @property {[swatch: string, label: string][]} key
 * @property {(stretch: import("./plot.js").Stretch) => number} peak
 * @property {(plot: Plot, pen: CanvasRenderingContext2D, y: (value: number) => number, ink: string) => void} draw
 */

/** A rate is the mean over one of so many equal parts of the time in view. */
const rateWindows = 60;

/**
 * @param {string} scale
 * @param {string} title
 * @param {string} caption
 * @param {string} hue
 * @param {Generation} generation
 * @returns {Trend[]}
 */
function generationTrend(scale, title, caption, hue, { used, size }) {
  if (!size.length) return [];
  return [{
    scale, title, caption, format: formatSize, key: [[`${hue}99`, "in use"], [sizeSwatch, "size"]],
    peak: () => peakOf(size),
    draw(plot, pen, y, ink) {
      plot.fill(pen, `${hue}99`, used, y);
      plot.stroke(pen, ink, size, y);
    },
  }];
}

/**
 * A running total at any time between its first point and its last.
 * @param {Line} totals
 * @param {number} time
 */
function totalAt(totals, time) {
  const index = lastAtMost(totals, (point) => point[0], time);
  const [start, before] = totals[index], [end, after] = totals[index + 1] ?? totals[index];
  return end > start ? before + ((after - before) * (time - start)) / (end - start) : before;
}

/**
 * The steps of a running total's rate, in bytes a second.
 * @param {Line} totals
 * @param {import("./plot.js").Stretch} stretch
 */
function ratesOf(totals, { from, to }) {
  const first = Math.max(from, totals[0][0]), last = Math.min(to, totals[totals.length - 1][0]);
  const windows = Math.ceil((rateWindows * (last - first)) / (to - from)), length = (last - first) / windows;
  const steps = [];
  for (let i = 0; i < windows; i++) {
    const start = first + i * length, end = first + (i + 1) * length;
    const rate = (1e9 * (totalAt(totals, end) - totalAt(totals, start))) / length;
    steps.push({ start, end, rate });
  }
  return steps;
}

/** @param {number} bytesPerSecond */
export function formatRate(bytesPerSecond) {
  return `${formatSize(bytesPerSecond)}/s`;
}

/**
 * The mean rate of a running total, or null if it has no two points in time.
 * @param {Line} totals
 */
export function meanRate(totals) {
  if (totals.length < 2) return null;
  const [start, before] = totals[0], [end, after] = totals[totals.length - 1];
  return end > start ? (1e9 * (after - before)) / (end - start) : null;
}

/**
 * @param {string} title
 * @param {string} what is counted
 * @param {string} hue
 * @param {Line} totals
 * @returns {Trend[]}
 */
function rateTrend(title, what, hue, totals) {
  const mean = meanRate(totals);
  if (mean === null) return [];
  return [{
    scale: title, title, format: formatRate, key: [],
    caption: `${what}, spread over the time between collections. The mean is ${formatRate(mean)}.`,
    peak: (stretch) => Math.max(0, ...ratesOf(totals, stretch).map(({ rate }) => rate)),
    draw(plot, pen, y) {
      for (const { start, end, rate } of ratesOf(totals, plot)) {
        const left = Math.round(plot.x(start)); // whole pixels leave no seams
        paint(pen, hue, 0.6, left, y(rate), Math.max(Math.round(plot.x(end)) - left, 1), y(0) - y(rate));
      }
    },
  }];
}

/**
 * @param {string} title
 * @param {string} caption
 * @param {(value: number) => string} format
 * @param {Ranges} ranges
 * @returns {Trend[]}
 */
function heartbeatTrend(title, caption, format, ranges) {
  if (!ranges.length) return [];
  return [{
    scale: title, title, caption, format, key: [],
    peak: () => ranges.reduce((most, range) => Math.max(most, range[2]), 0),
    draw: (plot, pen, y) => plot.drawRanges(pen, hues.sky, ranges, y),
  }];
}

/**
 * The charts that a run's events give a shape to.
 * @param {ReportData} data
 */
export function trendsOf({ trends: { regions, young, old, allocated, promoted }, log }) {
  if (log?.onlyAPause) return [];
  const beats = log?.heartbeats?.beats ?? [];
  const seen = "Before and after each collection. Where those crowd, the pale band spans the least to the most.";
  return [
    ...generationTrend("young", regions ? "Eden" : "Nursery", regions ? seen : `${seen} The size includes survivor space.`, hues.orange, young),
    ...generationTrend("old", regions ? "Outside eden" : "Tenure", seen, hues.blue, old),
    ...rateTrend("Allocation rate", "Bytes allocated", hues.green, allocated),
    ...rateTrend("Promotion rate", regions ? "Bytes that survived eden in a copy-forward" : "Bytes copied to tenure", hues.purple, promoted),
    ...heartbeatTrend("Free memory", "The least and the most that each heartbeat's quanta left free.", formatSize,
      beats.filter((b) => b.mostFree).map((b) => [b.end, b.leastFree, b.mostFree])),
    ...heartbeatTrend("Length of quanta", "The shortest and the longest of each heartbeat.", formatTime,
      beats.map((b) => [b.end, b.shortest, b.longest])),
    ...heartbeatTrend("Number of quanta", "How many each heartbeat sums up.", (count) => formatCount(Number(count.toFixed(1))),
      beats.map((b) => [b.end, 0, b.count / b.heartbeats])),
  ];
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Timeline} timeline
 */
function trendPlot(canvas, timeline) {
  const left = 74;
  return new Plot(timeline, left, canvas.clientWidth - left - 6);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Trend} trend
 * @param {Timeline} timeline
 * @param {number} sharedPeak
 */
function drawTrend(canvas, trend, timeline, sharedPeak) {
  const top = 10, base = 120;
  const tools = freshPen(canvas, base + timeline.clock.axisHeight), { pen, ink, faint, rule } = tools;
  const plot = trendPlot(canvas, timeline);
  const most = Math.max(sharedPeak, trend.peak(plot));
  /** @param {number} value */
  const y = (value) => base - (value / (most || 1)) * (base - top);

  plot.drawAxis(tools, timeline.clock, top, base);
  for (const value of most ? [0, most / 2, most] : [0]) {
    paint(pen, rule, 1, plot.left, y(value), plot.width, 1);
    label(pen, trend.format(value), faint, "right", plot.left - 6, y(value) - (value ? 0 : 4));
  }
  plot.clip(pen, base + 1);
  trend.draw(plot, pen, y, ink);
  paint(pen, ink, 0.6, plot.x(timeline.now), top, 1, base - top);
}

/**
 * @param {HTMLElement} root
 * @param {Timeline} timeline gives the stretch of time and the cursor, and takes the clicks
 * @param {Scales} scales
 * @param {AbortSignal} gone
 */
export function showTrends(root, timeline, scales, gone) {
  const sections = trendsOf(timeline.data).map((trend) => {
    const canvas = document.createElement("canvas"), legend = element("ul", "legend");
    canvas.className = "trend";
    canvas.role = "img";
    canvas.ariaLabel = `${trend.title} over time`;
    canvas.addEventListener("click", (event) => timeline.click(trendPlot(canvas, timeline), event.offsetX));
    const draw = () => drawTrend(canvas, trend, timeline, scales.trends[trend.scale] ?? 0);
    timeline.followers.push(draw);
    keepDrawn(canvas, draw, gone);
    fillLegend(legend, trend.key);
    const section = element("section", "trend-chart", element("header", "", element("h2", "", trend.title), legend), canvas, element("p", "hint", trend.caption));
    section.dataset.row = trend.scale;
    return section;
  });
  part(root, "trends", HTMLElement).append(...sections);
  part(root, "trends", HTMLElement).hidden = !sections.length;
}
