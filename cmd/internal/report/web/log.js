// What only a real log has: its VM, the reader's remarks, and metronome's heartbeats.
import { counted, element, formatCount, formatSize, formatTime, part, tableRow } from "./format.js";
import { Clock } from "./clock.js";

/**
 * Says what the log tells of its VM, and leaves out the rest.
 * @param {ReportData} data
 * @param {LogData} log
 */
function describeLog(data, { machine }) {
  const { collector, maxHeapBytes } = data.summary, clock = new Clock(data);
  const facts = [
    collector || "an unknown policy",
    maxHeapBytes && `a heap of up to ${formatSize(maxHeapBytes)}`,
    machine.gcThreads && counted(machine.gcThreads, "GC thread"),
    machine.cpus && counted(machine.cpus, "CPU"),
    machine.memory && `${formatSize(machine.memory)} of memory`,
  ];
  const [start, end] = [0, data.elapsed].map((time) => clock.name(time).slice(0, 19).replace("T", " "));
  return `A log of ${facts.filter(Boolean).join(", ")}.${clock.hasDates ? ` From ${start} to ${end}.` : ""}`;
}

/**
 * @param {HTMLElement} root
 * @param {string} className of a details element, which holds a list
 * @param {string[]} lines
 */
function showList(root, className, lines) {
  const list = part(root, className, HTMLElement);
  list.hidden = !lines.length;
  list.append(element("ul", "", ...lines.map((line) => element("li", "", line))));
}

/**
 * @param {string} name
 * @param {Quanta} quanta
 */
function quantaRow(name, { heartbeats, count, total, shortest, longest, longestWait, leastFree, mostFree }) {
  const times = [total, shortest, total / Math.max(count, 1), longest, longestWait].map(formatTime);
  return tableRow(name, formatCount(heartbeats), formatCount(count), ...times, mostFree ? formatSize(leastFree) : "unknown");
}

/**
 * @param {HTMLElement} root
 * @param {ReportData} data
 */
export function showLog(root, data) {
  const { log } = data;
  part(root, "about-log", HTMLElement).hidden = !log;
  part(root, "heartbeats", HTMLElement).hidden = !log?.heartbeats;
  if (!log) return;
  part(root, "log-facts", HTMLElement).textContent = describeLog(data, log);
  showList(root, "options", log.machine.options);
  showList(root, "remarks", log.remarks);
  part(root, "course", HTMLElement).hidden = !data.pauses.length && !log.heartbeats?.beats.length;
  if (!log.heartbeats) return;
  const { all, byPhase } = log.heartbeats;
  part(root, "no-heartbeats", HTMLElement).hidden = all.heartbeats > 0;
  part(root, "quanta-table", HTMLElement).hidden = !all.heartbeats;
  part(root, "quanta", HTMLElement).append(...byPhase.map((sum) => quantaRow(sum.phase ?? "", sum)), quantaRow("all", all));
}
