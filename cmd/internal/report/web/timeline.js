// The timeline: heap occupancy over rows of pauses, concurrent phases and threads.
import { clamp, element, fillLegend, formatSize, formatTime, part } from "./format.js";
import { freshPen, hues, keepDrawn, label, paint } from "./canvas.js";
import { Clock } from "./clock.js";
import { Plot, sizeSwatch } from "./plot.js";
import { liveLine, signsOf, sizeLine, usedLine, usedRanges } from "./course.js";

/** @type {Record<string, string>} */
const pauseColours = {
  scavenge: hues.orange, partial: hues.orange, increment: hues.orange, quantum: hues.sky,
  global: hues.vermilion, synchronous: hues.vermilion,
  "mark increment": hues.green, "concurrent start": hues.green, "concurrent final": hues.purple,
};

/** Each zoom shows so many times less. */
const zoomFactor = 3;

const plotHeight = 130, signsHeight = 18, pausesHeight = 40, rowHeight = 17;

/** With more points than this, the line of bytes in use is likely to have a pale band. */
const crowdedPoints = 150;

export class Timeline {
  /**
   * @param {HTMLElement} root
   * @param {ReportData} data
   * @param {Scales} scales
   * @param {(index: number) => void} choosePause
   * @param {() => void} zoomed told whenever the user zooms
   * @param {AbortSignal} gone
   */
  constructor(root, data, scales, choosePause, zoomed, gone) {
    this.data = data;
    this.scales = scales;
    this.choosePause = choosePause;
    this.canvas = part(root, "timeline", HTMLCanvasElement);
    this.clock = new Clock(data);
    this.elapsed = Math.max(data.elapsed, scales.elapsed, 1);
    this.from = 0;
    this.to = this.elapsed;
    this.now = 0;
    /** How many times it has been zoomed in. */
    this.zoom = 0;
    /** @type {Pause | undefined} */
    this.pause = undefined;
    /** @type {(() => void)[]} each draws a chart that shows the same stretch of time */
    this.followers = [];
    this.used = usedLine(data);
    this.usedColour = hues.blue + (data.map ? "55" : "99"); // paler over the truly live bytes
    this.ranges = usedRanges(data);
    this.size = sizeLine(data);
    this.live = liveLine(data);
    this.beats = data.log?.heartbeats?.beats ?? [];

    this.signs = signsOf(data);

    const legend = part(root, "timeline-legend", HTMLElement);
    fillLegend(legend, this.key());
    legend.append(...[...new Set(this.signs.map(({ sign, name }) => `${sign} ${name}`))].map((text) => element("li", "", text)));
    this.canvas.addEventListener("click", (event) => this.click(this.plot(), event.offsetX));
    for (const [name, by] of Object.entries({ "zoom-in": 1, "zoom-out": -1 })) {
      part(root, name, HTMLButtonElement).addEventListener("click", () => {
        this.zoomTo(this.zoom + by);
        zoomed();
      });
    }
    keepDrawn(this.canvas, () => this.draw(), gone);
  }

  key() {
    /** @type {[string, string][]} */
    const key = [];
    if (this.used.length) key.push([this.usedColour, "in use"]);
    if (this.used.length > crowdedPoints) key.push([`${hues.blue}33`, "least to most, where pauses crowd"]);
    if (this.ranges.length) key.push([hues.blue, "in use, least to most"]);
    if (this.data.map) key.push([hues.blue, "truly live"]);
    if (this.size.length) key.push([sizeSwatch, "heap size"]);
    if (this.beats.length) key.push([hues.sky, "heartbeat, as high as its longest quantum"]);
    for (const { kind } of this.data.percentiles) key.push([pauseColours[kind] ?? hues.grey, kind]);
    return key;
  }

  /**
   * Chooses the pause nearest to a click. Among heartbeats, where pauses are rare, it goes to the moment itself.
   * @param {Plot} plot
   * @param {number} x
   */
  click(plot, x) {
    const { pauses } = this.data, nearest = plot.pauseNear(pauses, x), reach = 12; // pixels
    if (pauses.length && (!this.beats.length || Math.abs(plot.x(pauses[nearest].start) - x) < reach)) this.choosePause(nearest);
    else if (this.beats.length) this.show(clamp(plot.timeAt(x), plot.from, plot.to), this.pause);
  }

  /**
   * Moves the cursor, and keeps it in view.
   * @param {number} now
   * @param {Pause | undefined} pause
   */
  show(now, pause) {
    this.now = now;
    this.pause = pause;
    if (now < this.from || now > this.to) this.frame(this.to - this.from);
    else this.drawAll();
  }

  /** @param {number} zoom */
  zoomTo(zoom) {
    const deepest = Math.ceil(Math.log(this.elapsed / this.clock.leastSpan) / Math.log(zoomFactor));
    const before = this.zoom;
    this.zoom = clamp(zoom, 0, deepest);
    if (this.zoom !== before) this.frame(this.elapsed / zoomFactor ** this.zoom);
  }

  /** Shows so much time around the cursor. @param {number} span */
  frame(span) {
    span = Math.min(Math.max(span, this.clock.leastSpan), this.elapsed);
    this.from = clamp(this.now - span / 2, 0, Math.max(this.elapsed - span, 0));
    this.to = this.from + span;
    this.drawAll();
  }

  drawAll() {
    this.draw();
    for (const draw of this.followers) draw();
  }

  plot() {
    const width = this.canvas.clientWidth;
    const left = width < 520 ? 76 : width < 900 || !this.data.threads.length ? 116 : 160;
    return new Plot(this, left, width - left - 6);
  }

  draw() {
    const rows = [...this.data.phases, ...this.data.threads];
    const pausesTop = plotHeight + 8 + (this.signs.length ? signsHeight : 0);
    const rowsTop = pausesTop + pausesHeight + 6, bottom = rowsTop + rows.length * rowHeight;
    const tools = freshPen(this.canvas, bottom + this.clock.axisHeight), { pen, ink, faint } = tools;
    const plot = this.plot(), margin = plot.left - 8, most = this.scales.heap;
    /** @param {number} bytes */
    const y = (bytes) => plotHeight - (bytes / (most || 1)) * (plotHeight - 10);

    plot.drawAxis(tools, this.clock, 0, bottom);
    for (const bytes of most ? [0, most / 2, most] : []) {
      label(pen, formatSize(bytes), faint, "right", margin, y(bytes) - (bytes ? 0 : 5));
    }
    if (!this.used.length && !this.ranges.length) {
      label(pen, "The bytes in use are unknown.", faint, "center", plot.left + plot.width / 2, plotHeight / 2);
    }
    if (this.scales.pause) label(pen, formatTime(this.scales.pause), faint, "right", margin, pausesTop + 6);
    label(pen, "pauses", ink, "right", margin, pausesTop + 4 + pausesHeight / 2);
    rows.forEach((row, i) => {
      let name = [...row.name];
      while (pen.measureText(name.join("")).width > plot.left - 10) name = [...name.slice(0, -2), "…"];
      label(pen, name.join(""), ink, "right", margin, rowsTop + (i + 0.5) * rowHeight);
    });

    plot.clip(pen, bottom);
    plot.fill(pen, this.usedColour, this.used, y);
    plot.fill(pen, hues.blue, this.live, y);
    plot.drawRanges(pen, hues.blue, this.ranges, y);
    plot.stroke(pen, ink, this.size, y);
    this.drawPauses(plot, pen, pausesTop + pausesHeight, ink);
    rows.forEach((row, i) => {
      const colour = i < this.data.phases.length ? hues.green : hues.grey;
      for (const [start, end] of row.spans) plot.bar(pen, colour, 1, start, end, rowsTop + i * rowHeight + 3, rowHeight - 6);
    });
    // Threads stand still in a pause, even the one that runs the collector.
    for (const p of this.data.pauses) {
      if (plot.x(p.start + p.length) - plot.x(p.start) < 1) continue;
      const top = rowsTop + this.data.phases.length * rowHeight;
      plot.bar(pen, pauseColours[p.kind] ?? hues.grey, 0.55, p.start, p.start + p.length, top, bottom - top);
    }
    if (this.pause) plot.bar(pen, ink, 0.14, this.pause.start, this.pause.start + this.pause.length, 0, bottom);
    paint(pen, ink, 1, plot.x(this.now) - 1, 0, 2, bottom);
    pen.font = pen.font.replace("12px", "bold 17px");
    for (const { time, sign, name } of this.signs.filter((each) => each.time >= plot.from && each.time <= plot.to)) {
      const x = Math.min(plot.x(time), plot.left + plot.width - 6), y = pausesTop - signsHeight / 2;
      paint(pen, tools.paper, 1, x - 7, y - 8, 14, 16);
      label(pen, sign, name === "the failure" ? hues.vermilion : ink, "center", x, y);
    }
  }

  /**
   * Draws each pause and heartbeat with a height that follows its length.
   * @param {Plot} plot
   * @param {CanvasRenderingContext2D} pen
   * @param {number} base
   * @param {string} ink
   */
  drawPauses(plot, pen, base, ink) {
    /** @param {number} length */
    const height = (length) => 4 + (length / Math.max(this.scales.pause, 1)) * (pausesHeight - 4);
    for (const { end, longest } of this.beats) plot.bar(pen, hues.sky, 1, end, end, base - height(longest), height(longest));
    for (const { kind, start, length, troubles } of this.data.pauses) {
      plot.bar(pen, pauseColours[kind] ?? hues.grey, 1, start, start + length, base - height(length), height(length));
      if (troubles?.includes("back-out")) plot.bar(pen, ink, 1, start, start + length, base - height(length), 4);
    }
  }
}
