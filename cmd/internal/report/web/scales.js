// The scales of the drawings, which are wide enough for every run that shares them.
import { heapPeakOf, longestPauseOf } from "./course.js";
import { trendsOf } from "./trends.js";

/**
 * @param {ReportData[]} runs
 * @param {boolean} sameTime whether their time axes are equally long
 * @returns {Scales}
 */
export function scalesOf(runs, sameTime) {
  /** @type {Scales} */
  const scales = {
    elapsed: sameTime ? Math.max(...runs.map((run) => run.elapsed)) : 0,
    heap: Math.max(...runs.map(heapPeakOf)),
    pause: Math.max(...runs.map(longestPauseOf)),
    trends: {},
    charts: {},
  };
  for (const run of runs) {
    const whole = { from: 0, to: Math.max(scales.elapsed, run.elapsed, 1) };
    for (const { scale, peak } of trendsOf(run)) scales.trends[scale] = Math.max(scales.trends[scale] ?? 0, peak(whole));
    for (const { title, points } of run.charts) {
      const [first, last] = scales.charts[title] ?? [Infinity, 0];
      scales.charts[title] = [Math.min(first, points[0].x), Math.max(last, points[points.length - 1].x)];
    }
  }
  return scales;
}
