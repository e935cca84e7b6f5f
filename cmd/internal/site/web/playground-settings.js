// The playground's sliders: how far each goes, how the address spells it, and which figures answer to it.
import { counted, formatSize, formatTime } from "../../report/web/format.js";
import { GiB, KiB, MiB, parseSize, sizeStops, spellSize } from "./sizes.js";

/** Steps from a size to its double, so that one notch is at most a quarter more. */
const fine = 4;

/** @type {Record<string, number>} */
const nanoseconds = { ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9, m: 60e9, h: 3600e9 };

/** Like parseSize, this only places a slider. @param {string} text */
function parseTime(text) {
  const terms = [...text.toLowerCase().matchAll(/([\d.]+)([a-zµ]+)/g)];
  return terms.reduce((sum, [, number, unit]) => sum + Math.round(Number(number) * nanoseconds[unit]), 0) || NaN;
}

const aSize = { format: formatSize, parse: parseSize, spell: spellSize };

// Like the report's figures, these leave out what metronome does after the program has ended.

/** @param {PlaygroundAnswer} run */
function heapEffect({ summary, workload }) {
  if (summary.outcome === "out-of-memory") return "ran out of memory";
  return `${formatTime((summary.pausedNs ?? 0) - workload.shutdown)} paused in all, ${counted(summary.globals, "global collection")}`;
}

/** Counts pauses as the report's table does, so a scavenge that gave way to a global collection is none. @param {PlaygroundAnswer} run */
function nurseryEffect({ summary, percentiles }) {
  const [scavenges, partials] = ["scavenge", "partial"].map((kind) => percentiles.find((row) => row.kind === kind)?.count);
  if (partials) return counted(partials, "partial collection");
  return scavenges ? `${counted(scavenges, "scavenge")}, ${formatSize(summary.tenuredBytes)} promoted` : "no young collection";
}

/** @type {Record<string, Setting>} */
export const settings = {
  heap: {
    ...aSize,
    label: "Heap",
    travel: ({ workload }) => ({ stops: sizeStops(MiB, GiB, fine), start: workload.heap }),
    effect: heapEffect,
  },
  nursery: {
    ...aSize,
    label: "Nursery",
    remark: " (default)",
    travel({ collector, heap, defaultNursery }) {
      if (!collector?.generational) return "none";
      const stops = sizeStops(256 * KiB, heap, fine).filter((size) => size <= heap - 256 * KiB);
      return { stops, start: defaultNursery || heap / 4, unknown: !defaultNursery };
    },
    effect: nurseryEffect,
  },
  live: {
    ...aSize,
    label: "Live size",
    travel({ workload: { live } }) {
      if (!live) return "fixed";
      return { stops: sizeStops(128 * KiB, 256 * MiB).filter((size) => size >= live.least), start: live.start };
    },
    effect: ({ summary }) => (summary.liveBytes === null ? "" : `${formatSize(summary.liveBytes)} live at the end`),
  },
  // The workloads' rate of 0, for no computing between allocations, is the fastest. So it stands at the right.
  rate: {
    label: "Allocation",
    travel({ workload: { rate } }) {
      if (!rate) return "fixed";
      return { stops: [...sizeStops(16 * MiB, 4 * GiB), ...(rate.least ? [] : [Infinity])], start: rate.start || Infinity };
    },
    format: (rate) => (rate === Infinity ? "flat out" : `${formatSize(rate)}/s`),
    parse: (text) => (parseSize(text) === 0 ? Infinity : parseSize(text)),
    spell: (rate) => spellSize(rate === Infinity ? 0 : rate),
    effect: ({ summary, workload }) => `${formatSize((1e9 * (summary.allocatedBytes ?? 0)) / (workload.end || 1))}/s with pauses`,
  },
  work: {
    label: "Work",
    travel: ({ workload }) => (workload.workKey ? { stops: [0.25, 0.5, ...sizeStops(1, 64)], start: 1 } : "fixed"),
    format: (factor) => `× ${factor}`,
    parse: Number,
    spell: String,
    effect: ({ summary }) => `${formatSize(summary.allocatedBytes ?? 0)} allocated`,
  },
  time: {
    label: "Stop at",
    travel: () => ({ stops: [10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000, Infinity].map((ms) => 1e6 * ms), start: Infinity }),
    format: (ns) => (ns === Infinity ? "the end" : formatTime(ns)),
    parse: parseTime,
    spell: (ns) => `${ns / 1e6}ms`,
    effect: ({ workload }) => `ran for ${formatTime(workload.end)}`,
  },
};
