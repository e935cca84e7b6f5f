// The lines and the signs that the timeline draws, worked out from a run.
import { peakOf } from "./plot.js";

/** The sign above a pause that had a trouble. @type {Record<string, string>} */
const troubleSigns = { "back-out": "▼", abort: "▽", compaction: "◇" };

const failureSign = "✕";

/**
 * The bytes in use at each pause's start and end, and at the run's end if the heap was seen then.
 * @param {ReportData} data
 */
export function usedLine({ pauses, map, elapsed, log }) {
  // Between a metronome log's pauses, quanta free memory at times that it does not tell.
  if (log?.heartbeats) return [];
  /** @type {Line} */
  const line = log ? [] : [[0, 0]]; // a log may begin anywhere in its run
  for (const p of pauses) if (p.total) line.push([p.start, p.before], [p.start + p.length, p.cutShort ? p.before : p.after]);
  if (map) line.push([elapsed, map.frames.at(-1)?.used ?? 0]);
  return line;
}

/**
 * The truly live bytes at each frame. They cannot change in a pause, so one frame tells them for all of it.
 * @param {ReportData} data
 * @returns {Line}
 */
export function liveLine({ map, pauses }) {
  const byNumber = new Map(pauses.map((pause) => [pause.number, pause]));
  return (map?.frames ?? []).flatMap(({ time, live, pause: number }, i, frames) => {
    if (live === null) return [];
    const pause = byNumber.get(number);
    if (!pause) return [[time, live]];
    return frames[i - 1]?.pause === number ? [] : [[pause.start, live], [pause.start + pause.length, live]];
  });
}

/**
 * In a metronome log, the least and the most in use at each heartbeat and each pause.
 * @param {ReportData} data
 * @returns {Ranges}
 */
export function usedRanges({ pauses, log, summary: { maxHeapBytes } }) {
  if (!log?.heartbeats || !maxHeapBytes) return [];
  /** @type {Ranges} */
  const ranges = log.heartbeats.beats.filter((b) => b.mostFree).map((b) => [b.end, maxHeapBytes - b.mostFree, maxHeapBytes - b.leastFree]);
  for (const p of pauses) if (p.total) ranges.push([p.start, p.after, p.before]);
  return ranges;
}

/**
 * The heap's size, which steps at pauses.
 * @param {ReportData} data
 */
export function sizeLine({ pauses, map, elapsed, summary, log }) {
  // A log with no pause tells only the limit, which is the size under metronome alone.
  const limit = log && !log.heartbeats ? 0 : summary.maxHeapBytes;
  const first = pauses.find((p) => p.total);
  let size = first?.total ?? (map ? map.cellSize * map.addresses.length : limit);
  if (!size) return [];
  /** @type {Line} */
  const line = [[first && log && !log.heartbeats ? first.start : 0, size]];
  for (const p of pauses) {
    if (p.total && p.total !== size) line.push([p.start, size], [p.start, p.total]);
    size = p.total || size;
  }
  line.push([elapsed, size]);
  return line;
}

/** @param {ReportData} data */
export function heapPeakOf(data) {
  return Math.max(peakOf(sizeLine(data)), peakOf(usedLine(data)));
}

/** The longest pause or quantum. @param {ReportData} data */
export function longestPauseOf({ percentiles, log }) {
  return Math.max(log?.heartbeats?.all.longest ?? 0, ...percentiles.map((p) => p.longest));
}

/**
 * The signs above the pauses, of which the gravest come last and so lie on top.
 * @param {ReportData} data
 */
export function signsOf({ pauses, failure, log, workload }) {
  const signs = ["compaction", "abort", "back-out"].flatMap((name) => pauses.filter((p) => p.troubles?.includes(name))
    .map((p) => ({ time: p.start + p.length / 2, sign: troubleSigns[name], name })));
  const time = log ? pauses.find((p) => p.number === failure?.pause)?.start : workload.end;
  return failure && time !== undefined ? [...signs, { time, sign: failureSign, name: "the failure" }] : signs;
}
