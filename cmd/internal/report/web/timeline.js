// The timeline: heap occupancy over rows of pauses, concurrent phases and threads.
import { clamp, fillLegend, formatSize, formatTime, lastAtMost, part } from "./format.js";
import { freshPen, hues, keepDrawn, label, paint } from "./canvas.js";

/** @type {Record<string, string>} */
const pauseColours = {
  scavenge: hues.orange, partial: hues.orange, quantum: hues.sky,
  global: hues.vermilion, synchronous: hues.vermilion,
  "mark increment": hues.green, "concurrent start": hues.green, "concurrent final": hues.purple,
};

const plotHeight = 130, pausesHeight = 40, rowHeight = 17, axisHeight = 20;

/**
 * Round values from low to high, about so many of them.
 * @param {number} low
 * @param {number} high
 * @param {number} about
 */
function roundValues(low, high, about) {
  const rough = (high - low) / about, unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((m) => m * unit >= rough) ?? 10);
  const values = [];
  for (let n = Math.ceil(low / step); n * step <= high; n++) values.push(n * step);
  return values;
}

/** @typedef {[time: number, bytes: number][]} Line */

/**
 * The bytes in use at each pause's start and end, and at the run's end if the heap was seen then.
 * @param {ReportData} data
 */
function usedLine({ pauses, map, elapsed }) {
  /** @type {Line} */
  const line = [[0, 0]];
  for (const p of pauses) line.push([p.start, p.before], [p.start + p.length, p.after]);
  if (map) line.push([elapsed, map.frames.at(-1)?.used ?? 0]);
  return line;
}

/**
 * The heap's size, which steps at pauses.
 * @param {ReportData} data
 */
function sizeLine({ pauses, map, elapsed, summary }) {
  let size = pauses[0]?.total ?? (map ? map.cellSize * map.addresses.length : summary.maxHeapBytes ?? 0);
  /** @type {Line} */
  const line = [[0, size]];
  for (const p of pauses) {
    if (p.total !== size) line.push([p.start, size], [p.start, p.total]);
    size = p.total;
  }
  line.push([elapsed, size]);
  return line;
}

/** @param {ReportData} data */
function timelineKey({ map, percentiles }) {
  /** @type {[string, string][]} */
  const key = [[`${hues.blue}55`, "in use"]];
  if (map) key.push([hues.blue, "truly live"]);
  key.push(["linear-gradient(transparent 40%, var(--ink) 40% 60%, transparent 60%)", "heap size"]);
  for (const { kind } of percentiles) key.push([pauseColours[kind] ?? hues.grey, kind]);
  return key;
}

export class Timeline {
  /**
   * @param {HTMLElement} root
   * @param {ReportData} data
   * @param {(index: number) => void} choosePause
   * @param {AbortSignal} gone
   */
  constructor(root, data, choosePause, gone) {
    this.data = data;
    this.canvas = part(root, "timeline", HTMLCanvasElement);
    this.elapsed = Math.max(data.elapsed, 1);
    this.maxPause = Math.max(0, ...data.percentiles.map((p) => p.longest));
    this.from = 0;
    this.to = this.elapsed;
    this.now = 0;
    /** @type {Pause | undefined} */
    this.pause = undefined;
    this.left = 0;
    this.used = usedLine(data);
    this.size = sizeLine(data);
    /** @type {Line} */
    this.live = (data.map?.frames ?? []).map((f) => [f.time, f.live]);

    fillLegend(part(root, "timeline-legend", HTMLElement), timelineKey(data));
    this.canvas.addEventListener("click", (event) => {
      if (data.pauses.length) choosePause(this.pauseNear(event.offsetX));
    });
    for (const [name, factor] of Object.entries({ "zoom-in": 1 / 3, "zoom-out": 3 })) {
      part(root, name, HTMLButtonElement).addEventListener("click", () => this.frame((this.to - this.from) * factor));
    }
    keepDrawn(this.canvas, () => this.draw(), gone);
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
    else this.draw();
  }

  /** Shows so much time around the cursor. @param {number} span */
  frame(span) {
    span = clamp(span, 1000, this.elapsed);
    this.from = clamp(this.now - span / 2, 0, Math.max(this.elapsed - span, 0));
    this.to = this.from + span;
    this.draw();
  }

  get plotWidth() {
    return this.canvas.clientWidth - this.left - 6;
  }

  /** @param {number} time */
  x(time) {
    return this.left + ((time - this.from) / (this.to - this.from)) * this.plotWidth;
  }

  /** The pause nearest to a point, and of those within a pixel the longest. @param {number} x */
  pauseNear(x) {
    const distances = this.data.pauses.map((p) => Math.max(this.x(p.start) - x, x - this.x(p.start + p.length), 1));
    return distances.reduce((best, distance, i) => {
      const longer = this.data.pauses[i].length > this.data.pauses[best].length;
      return distance < distances[best] || (distance === distances[best] && longer) ? i : best;
    }, 0);
  }

  draw() {
    const rows = [...this.data.phases, ...this.data.threads];
    const rowsTop = plotHeight + pausesHeight + 14, bottom = rowsTop + rows.length * rowHeight;
    const { pen, width, ink, faint, rule } = freshPen(this.canvas, bottom + axisHeight);
    this.left = width < 520 ? 76 : width < 900 ? 116 : 160;
    const most = Math.max(...[this.size, this.used].map((line) => line.reduce((m, point) => Math.max(m, point[1]), 1)));
    /** @param {number} bytes */
    const y = (bytes) => plotHeight - (bytes / most) * (plotHeight - 10);

    for (const time of roundValues(this.from, this.to, Math.max(2, this.plotWidth / 100))) {
      paint(pen, rule, 1, this.x(time), 0, 1, bottom);
      label(pen, formatTime(time), faint, this.x(time) > width - 30 ? "right" : "center", this.x(time), bottom + 11);
    }
    for (const bytes of [0, most / 2, most]) {
      label(pen, formatSize(bytes), faint, "right", this.left - 8, y(bytes) - (bytes ? 0 : 5));
    }
    label(pen, "pauses", ink, "right", this.left - 8, plotHeight + 8 + pausesHeight / 2);
    rows.forEach((row, i) => {
      let name = [...row.name];
      while (pen.measureText(name.join("")).width > this.left - 10) name = [...name.slice(0, -2), "…"];
      label(pen, name.join(""), ink, "right", this.left - 8, rowsTop + (i + 0.5) * rowHeight);
    });

    pen.beginPath();
    pen.rect(this.left - 1, 0, this.plotWidth + 4, bottom);
    pen.clip();
    for (const [line, colour] of /** @type {const} */ ([[this.used, `${hues.blue}55`], [this.live, hues.blue]])) {
      if (!line.length) continue;
      this.trace(pen, line, y);
      pen.lineTo(this.x(Math.min(line[line.length - 1][0], this.to)), y(0));
      pen.lineTo(this.x(Math.max(line[0][0], this.from)), y(0));
      pen.fillStyle = colour;
      pen.fill();
    }
    this.trace(pen, this.size, y);
    pen.strokeStyle = ink;
    pen.stroke();
    this.drawPauses(pen, plotHeight + 8 + pausesHeight);
    rows.forEach((row, i) => {
      const colour = i < this.data.phases.length ? hues.green : hues.grey;
      for (const [start, end] of row.spans) this.bar(pen, colour, 1, start, end, rowsTop + i * rowHeight + 3, rowHeight - 6);
    });
    // Threads stand still in a pause, even the one that runs the collector.
    for (const p of this.data.pauses) {
      if (this.x(p.start + p.length) - this.x(p.start) < 1) continue;
      const top = rowsTop + this.data.phases.length * rowHeight;
      this.bar(pen, pauseColours[p.kind] ?? hues.grey, 0.55, p.start, p.start + p.length, top, bottom - top);
    }
    if (this.pause) this.bar(pen, ink, 0.14, this.pause.start, this.pause.start + this.pause.length, 0, bottom);
    paint(pen, ink, 1, this.x(this.now) - 1, 0, 2, bottom);
  }

  /**
   * Makes a path of the visible part of a line.
   * @param {CanvasRenderingContext2D} pen
   * @param {Line} line
   * @param {(bytes: number) => number} y
   */
  trace(pen, line, y) {
    const [first, last] = [this.from, this.to].map((time) => lastAtMost(line, (point) => point[0], time));
    pen.beginPath();
    for (const [time, bytes] of line.slice(this.from ? first : 0, last + 2)) pen.lineTo(this.x(time), y(bytes));
  }

  /**
   * Draws each pause with a height that follows its length.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} base
   */
  drawPauses(pen, base) {
    for (const p of this.data.pauses) {
      const height = 4 + (p.length / Math.max(this.maxPause, 1)) * (pausesHeight - 4);
      this.bar(pen, pauseColours[p.kind] ?? hues.grey, 1, p.start, p.start + p.length, base - height, height);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {string} colour
   * @param {number} opacity
   * @param {number} start
   * @param {number} end
   * @param {number} top
   * @param {number} height
   */
  bar(pen, colour, opacity, start, end, top, height) {
    if (end < this.from || start > this.to) return;
    paint(pen, colour, opacity, this.x(start), top, Math.max(this.x(end) - this.x(start), 1.5), height);
  }
}
