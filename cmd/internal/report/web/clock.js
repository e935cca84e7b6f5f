// A run's clock: where the marks on a time axis go, and how a moment is named. A log's moments have dates.
import { formatTick, formatTime, lastAtMost } from "./format.js";

const millisecond = 1e6, second = 1e9, minute = 60 * second, hour = 60 * minute, day = 24 * hour;

/** The steps between marks, in nanoseconds. */
const roundSteps = [
  ...[1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8].flatMap((unit) => [unit, 2 * unit, 5 * unit]),
  ...[second, minute].flatMap((unit) => [1, 2, 5, 10, 20, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * hour),
  ...[1, 2, 4, 7, 14, 28].map((count) => count * day),
];

const monthNames = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/**
 * A date as the current format writes it, so that it can be searched for.
 * @param {number} date milliseconds, as if the log's zone were UTC
 */
function isoDate(date) {
  return new Date(date).toJSON()?.slice(0, -1) ?? "an impossible date";
}

/** @param {number} date */
function dayOf(date) {
  return `${new Date(date).getUTCDate()} ${monthNames[new Date(date).getUTCMonth()]}`;
}

/** @typedef {{time: number, text: string, below?: string}} Mark */

export class Clock {
  /** @param {ReportData} data */
  constructor({ log }) {
    this.dates = log?.dates ?? [];
    this.hasDates = this.dates.length > 0;
  }

  /** The least time that a view may span. A log's dates have no finer marks than milliseconds. */
  get leastSpan() {
    return this.hasDates ? 10 * millisecond : 1000;
  }

  /** The height that the labels of a time axis need. */
  get axisHeight() {
    return this.hasDates ? 34 : 20;
  }

  /** @param {number} time */
  dateAt(time) {
    const [known, date] = this.dates[lastAtMost(this.dates, (pair) => pair[0], time)];
    return date + (time - known) / millisecond;
  }

  /** @param {number} time */
  name(time) {
    return this.hasDates ? isoDate(this.dateAt(time)).replace(/\.000$/, "") : formatTime(time);
  }

  /**
   * Round moments from one time to another, at most about so many.
   * @param {number} from
   * @param {number} to
   * @param {number} about
   * @returns {Mark[]}
   */
  marks(from, to, about) {
    const rough = (to - from) / about;
    const step = roundSteps.find((each) => each >= rough) ?? Math.ceil(rough / day) * day;
    if (this.hasDates) return this.datedMarks(from, to, Math.max(step / millisecond, 1));
    const marks = [];
    for (let n = Math.ceil(from / step); n * step <= to; n++) marks.push({ time: n * step, text: formatTick(n * step, step) });
    return marks;
  }

  /**
   * @param {number} from
   * @param {number} to
   * @param {number} step milliseconds
   */
  datedMarks(from, to, step) {
    // Old logs give whole seconds, so their dates wander by that much without the clock being set.
    const slack = Math.max(2000, step / 50);
    const digits = step < 1000 ? 12 : step < 60_000 ? 8 : 5;
    /** @type {Mark[]} */
    const marks = [];
    let round = Math.ceil(this.dateAt(from) / step) * step, lastDay = "";
    for (let time = from + (round - this.dateAt(from)) * millisecond; time <= to; time += step * millisecond) {
      const date = Math.abs(this.dateAt(time) - round) < slack ? round : this.dateAt(time);
      if (step * millisecond >= day) marks.push({ time, text: dayOf(date) });
      else marks.push({ time, text: isoDate(date).slice(11, 11 + digits), below: dayOf(date) === lastDay ? "" : dayOf(date) });
      lastDay = dayOf(date);
      round = date + step;
    }
    return marks;
  }
}
