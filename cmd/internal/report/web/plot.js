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

const narrowestTooth = 3; // pixels

/**
 * Splits a line wherever its points are some time apart.
 * @param {Line} points
 * @param {number} apart
 */
function crowdsOf(points, apart) {
  /** @type {Line[]} */
  const crowds = [];
  points.forEach((point, i) => {
    if (!i || point[0] - points[i - 1][0] >= apart) crowds.push([]);
    crowds[crowds.length - 1].push(point);
  });
  return crowds;
}

/**
 * A copy of a line that keeps to the least or the most of its points, where they crowd.
 * @param {Line} points
 * @param {number} tooth the least time in which a rise and a fall can be drawn
 * @param {(a: number, b: number) => number} extreme
 * @returns {Line}
 */
function edgeOf(points, tooth, extreme) {
  return crowdsOf(points, tooth).flatMap((crowd) => {
    if (crowd.length <= 2) return crowd;
    const edge = [crowd[0]];
    for (let first = 0, end = 1; end < crowd.length; first = end - 1) {
      // A step of two points or more has a foot and a tip.
      end = first + 2;
      while (end < crowd.length && crowd[end][0] - crowd[first][0] < tooth) end++;
      const value = crowd.slice(first, end).reduce((best, point) => extreme(best, point[1]), crowd[first][1]);
      edge.push([crowd[first][0], value], [crowd[end - 1][0], value]);
    }
    return [...edge, crowd[crowd.length - 1]];
  });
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
    let taken = -Infinity;
    for (const { time, text, below } of clock.marks(this.from, this.to, Math.max(2.5, this.width / 100))) {
      const half = pen.measureText(text).width / 2, x = Math.min(this.x(time), right - half);
      paint(pen, rule, 1, this.x(time), top, 1, bottom - top);
      if (x - half < taken + 8) continue;
      taken = x + half;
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
   * Fills the space under a line. Teeth too narrow to draw become a paler band from their feet to their tips.
   * @param {CanvasRenderingContext2D} pen
   * @param {string} colour
   * @param {Line} line
   * @param {(value: number) => number} y
   */
  fill(pen, colour, line, y) {
    const points = this.visible(line);
    if (!points.length) return;
    const tooth = (narrowestTooth * (this.to - this.from)) / this.width;
    const feet = edgeOf(points, tooth, Math.min), tips = edgeOf(points, tooth, Math.max);
    /** @param {Line} corners */
    const fillShape = (corners) => {
      pen.beginPath();
      for (const [time, value] of corners) pen.lineTo(this.x(time), y(value));
      pen.fill();
    };
    pen.fillStyle = colour;
    fillShape([[feet[0][0], 0], ...feet, [feet[feet.length - 1][0], 0]]);
    pen.globalAlpha = 0.45;
    fillShape([...tips, ...feet.reverse()]);
    pen.globalAlpha = 1;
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
