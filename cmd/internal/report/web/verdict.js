// The sentence that says which of two runs did better, and how far that can be trusted.
import { formatTime, lastAtMost } from "./format.js";
import { failurePhrase } from "./failure.js";

/** The cost model's times are right to within about this factor. */
const costError = 2;

/** Times of whole runs, and lengths of pauses, that differ by less than these factors count as the same. */
const sameTime = 1.01, samePause = 1.05;

/** @typedef {{better?: string, text: string, doubt?: string}} Clause what is said of the better run, or of both */

/**
 * What the sentence calls each run.
 * @param {ReportData[]} runs
 * @param {string[]} letters
 */
export function namesOf(runs, letters) {
  const [a, b] = runs, mixed = Boolean(a.log) !== Boolean(b.log);
  return runs.map(({ name, log, summary }, side) => {
    const plain = mixed ? (log ? "the real run" : "the simulated run") : a.summary.collector !== b.summary.collector && summary.collector;
    return name || plain ? `${letters[side]} (${name || plain})` : letters[side];
  });
}

/**
 * When a run had allocated so many bytes.
 * @param {ReportData} data
 * @param {number} bytes
 */
function timeToAllocate({ trends: { allocated }, summary, workload }, bytes) {
  if (bytes >= (summary.allocatedBytes ?? 0) || !allocated.length) return workload.end;
  const index = lastAtMost(allocated, (point) => point[1], bytes);
  const [start, before] = allocated[index], [end, after] = allocated[index + 1] ?? [workload.end, summary.allocatedBytes ?? 0];
  return Math.min(start + ((end - start) * (bytes - before)) / Math.max(after - before, 1), workload.end);
}

/**
 * Compares the time for the same work. Where a run was stopped, or a program works by the clock, that is the work that both did.
 * @param {ReportData[]} runs
 * @param {string[]} names
 * @returns {Clause}
 */
function timeClause(runs, names) {
  const [a, b] = runs.map(({ summary }) => summary);
  if (a.workload !== b.workload || a.seed !== b.seed) return { text: "the programs differ, so their times do not compare" };
  const counts = [a, b].map(({ allocatedObjects }) => allocatedObjects ?? 0);
  const whole = !runs.some(({ workload }) => workload.stopped) && Math.max(...counts) <= sameTime * Math.min(...counts);
  const shared = Math.min(a.allocatedBytes ?? 0, b.allocatedBytes ?? 0);
  const times = runs.map((run) => (whole ? run.workload.end : timeToAllocate(run, shared)));
  const work = whole ? "the same work" : "the work that both got through";
  const first = times[0] <= times[1] ? 0 : 1, [least, most] = [times[first], times[1 - first]];
  if (most <= sameTime * least) return { text: `both take about ${formatTime(least)} for ${work}` };
  // The gap is the collectors' doing. It would close if the quicker one's pauses were dearer by the model's error.
  const paused = least * (1 - runs[first].workload.throughput), doubtful = most - least < (costError - 1) * paused;
  return { better: names[first], text: `finishes ${work} sooner (${formatTime(least)} against ${formatTime(most)})`, doubt: doubtful ? "time" : undefined };
}

/**
 * A log does not tell how much work its program did, so this compares the shares of time in pauses.
 * @param {ReportData[]} runs
 * @param {string[]} names
 * @returns {Clause | undefined}
 */
function shareClause(runs, names) {
  if (runs.some(({ summary, log }) => !summary.elapsedNs || log?.onlyAPause)) return undefined;
  const shares = runs.map(({ workload }) => 100 * (1 - workload.throughput));
  const first = shares[0] <= shares[1] ? 0 : 1, [least, most] = [shares[first], shares[1 - first]];
  const [low, high] = [least, most].map((share) => `${Number(share.toPrecision(2))}%`);
  if (!most) return undefined;
  if (most <= samePause * least || low === high) return { text: `both are paused for about ${low} of the time` };
  return { better: names[first], text: `is paused for less of its time (${low} against ${high})`, doubt: most < costError * least ? "time" : undefined };
}

/**
 * @param {ReportData[]} runs
 * @param {string[]} names
 * @returns {Clause}
 */
function pauseClause(runs, names) {
  const longest = runs.map(({ workload }) => workload.maxPause);
  const first = longest[0] <= longest[1] ? 0 : 1, [least, most] = [longest[first], longest[1 - first]];
  if (!most) return { text: "neither pauses the program" };
  if (!least) return { text: `only ${names[1 - first]} pauses the program (for up to ${formatTime(most)})` };
  if (most <= samePause * least) return { text: `both pause for up to about ${formatTime(most)}` };
  return {
    better: names[first],
    text: `has the shorter pauses (up to ${formatTime(least)} against ${formatTime(most)})`,
    doubt: most < costError * least ? "pauses" : undefined,
  };
}

/**
 * @param {ReportData[]} runs
 * @param {string[]} names
 */
function compareRuns(runs, names) {
  const failures = runs.flatMap((run, side) => (run.failure ? [`${names[side]} ${failurePhrase(run)}`] : []));
  if (failures.length === 1) return `${failures[0]} and ${names[runs[0].failure ? 1 : 0]} did not, so their figures are not those of the same work`;
  if (failures.length) return `${failures.join(", and ")}, so neither did the whole work`;
  if (runs.some(({ summary }) => summary.pauses === null)) return "the pauses of one run are unknown, so the two do not compare";

  const logs = runs.filter((run) => run.log).length;
  const clauses = [logs ? shareClause(runs, names) : timeClause(runs, names), pauseClause(runs, names)].flatMap((clause) => clause ?? []);
  const doubts = logs === runs.length ? [] : clauses.flatMap(({ doubt }) => doubt ?? []);
  const gaps = doubts.length > 1 ? "both gaps are" : `the gap in ${doubts[0]} is`;
  const texts = clauses.map(({ better, text }, i) => (better && better !== clauses[i - 1]?.better ? `${better} ${text}` : text));
  return texts.join(", and ") + (doubts.length ? `; ${gaps} within the cost model's error` : "");
}

/**
 * @param {ReportData[]} runs
 * @param {string[]} names
 */
export function verdictOf(runs, names) {
  const sentence = compareRuns(runs, names);
  return `${sentence[0].toUpperCase()}${sentence.slice(1)}.`;
}
