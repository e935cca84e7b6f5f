// What the drawings against time share: the stretch of time in view, its axis, lines and bars.
import { lastAtMost } from "./format.js";
import { label, paint } from "./canvas.js";
import { Clock } from "./clock.js";

/** @typedef {{from: number, to: number}} Stretch */

export const sizeSwatch = "linear-gradient(transparent 40%, var(--ink) 40% 60%, transparent 60%)";

/** @param {Line} line */
export function peakOf(line) {
  return line.reduce((most, point) => Math.max(most, point[1]), 0);
}

/** A stretch of time, laid across a canvas. */
export class Plot {
  /**
   * @param {Stretch} stretch
   * @param {number} left
   * @param {number} width
   */
  constructor({ from, to }, left, width) {
    this.from = from;
    this.to = to;
    this.left = left;
    this.width = width;
  }

  /** @param {number} time */
  x(time) {
    return this.left + ((time - this.from) / (this.to - this.from)) * this.width;
  }

  /** @param {number} x */
  timeAt(x) {
    return this.from + ((x - this.left) / this.width) * (this.to - this.from);
  }

  /**
   * Draws the marks of time, with their labels under the bottom.
   * @param {{pen: CanvasRenderingContext2D, faint: string, rule: string}} tools
   * @param {Clock} clock
   * @param {number} top
   * @param {number} bottom
   */
  drawAxis({ pen, faint, rule }, clock, top, bottom) {
    const right = this.left + this.width + 6;
    for (const { time, text, below } of clock.marks(this.from, this.to, Math.max(2.5, this.width / 100))) {
      const x = Math.min(this.x(time), right - pen.measureText(text).width / 2);
      paint(pen, rule, 1, this.x(time), top, 1, bottom - top);
      label(pen, text, faint, "center", x, bottom + 11);
      label(pen, below ?? "", faint, "center", Math.min(x, right - 22), bottom + 25);
    }
  }

  /**
   * Keeps what is drawn from now on inside the plot.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} bottom
   */
  clip(pen, bottom) {
    pen.beginPath();
    pen.rect(this.left - 1, 0, this.width + 4, bottom);
    pen.clip();
  }

  /** The part of a line that is in view, with a point beyond each edge. @param {Line} line */
  visible(line) {
    const [first, last] = [this.from, this.to].map((time) => lastAtMost(line, (point) => point[0], time));
    return line.slice(this.from ? first : 0, last + 2);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {string} colour
   * @param {Line} line
   * @param {(value: number) => number} y
   */
  stroke(pen, colour, line, y) {
    pen.beginPath();
    for (const [time, value] of this.visible(line)) pen.lineTo(this.x(time), y(value));
    pen.strokeStyle = colour;
    pen.stroke();
  }

  /**
   * Fills the space under a line.
   * @param {CanvasRenderingContext2D} pen
   * @param {string} colour
   * @param {Line} line
   * @param {(value: number) => number} y
   */
  fill(pen, colour, line, y) {
    const points = this.visible(line);
    if (!points.length) return;
    pen.beginPath();
    pen.moveTo(this.x(points[0][0]), y(0));
    for (const [time, value] of this.skyline(points)) pen.lineTo(this.x(time), y(value));
    pen.lineTo(this.x(points[points.length - 1][0]), y(0));
    pen.fillStyle = colour;
    pen.fill();
  }

  /**
   * Where teeth are narrower than a pixel, they would draw as a moiré. This joins their tips.
   * @param {Line} points
   */
  skyline(points) {
    const pixel = (this.to - this.from) / this.width;
    /** @type {Line} */
    const kept = [];
    for (let first = 0, end = 1; first < points.length; first = end++) {
      while (end < points.length && points[end][0] - points[first][0] < 2 * pixel) end++;
      const crowd = points.slice(first, end), [time, value] = crowd[crowd.length - 1];
      const gapFollows = end === points.length || points[end][0] - time >= 2 * pixel;
      if (crowd.length <= 2) kept.push(...crowd);
      else kept.push([crowd[0][0], peakOf(crowd)], [time, peakOf(crowd)], [time, gapFollows ? value : peakOf(crowd)]);
    }
    return kept;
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

  /**
   * Draws a range of values at each of some moments.
   * @param {CanvasRenderingContext2D} pen
   * @param {string} colour
   * @param {Ranges} ranges
   * @param {(value: number) => number} y
   */
  drawRanges(pen, colour, ranges, y) {
    for (const [time, least, most] of ranges) {
      paint(pen, colour, 1, this.x(time) - 1, y(most) - 1, 3, y(least) - y(most) + 2);
    }
  }

  /**
   * The index of the pause nearest to a point, and of those within a pixel the longest.
   * @param {Pause[]} pauses
   * @param {number} x
   */
  pauseNear(pauses, x) {
    const distances = pauses.map((p) => Math.max(this.x(p.start) - x, x - this.x(p.start + p.length), 1));
    return distances.reduce((best, distance, i) => {
      const longer = pauses[i].length > pauses[best].length;
      return distance < distances[best] || (distance === distances[best] && longer) ? i : best;
    }, 0);
  }
}
