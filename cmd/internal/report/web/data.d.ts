// The JSON of report.Data. Times are nanoseconds and sizes are bytes.

interface ReportData {
  summary: Summary;
  command: string;
  /** Why the run ran out of memory, or "". */
  shortage: string;
  elapsed: number;
  /** The time until the workload stopped, and the time in pauses after that. */
  workload: { throughput: number; maxPause: number; shutdown: number };
  warnings: string[];
  notes: string[];
  pauses: Pause[];
  threads: Lane[];
  phases: Lane[];
  /** A report that is made from events alone has no map. */
  map: HeapMap | null;
  closeups: Closeup[];
  charts: LineChart[];
  percentiles: { kind: string; count: number; median: number; p99: number; longest: number }[];
}

/** A figure is null if the run's recording cannot tell it. */
interface Summary {
  outcome: string | null;
  maxHeapBytes: number | null;
  elapsedNs: number | null;
  maxPauseNs: number | null;
  pauses: number | null;
  allocatedBytes: number | null;
  liveBytes: number | null;
}

/** Percentages (y) against times (x), which rise. */
interface LineChart {
  title: string;
  caption: string;
  xLabel: string;
  yLabel: string;
  points: { x: number; y: number }[];
}

interface Pause {
  number: number;
  start: number;
  length: number;
  kind: string;
  cause: string;
  reason?: string;
  before: number;
  after: number;
  total: number;
  detail?: { events: HookEvent[] | null; reasons: Reason[] | null; omitted: number };
}

interface HookEvent {
  hook: string;
  time: number;
  thread: string;
  data: Record<string, unknown>;
  log?: string;
  earlier?: boolean;
}

interface Reason {
  topic: string;
  outcome: string;
  sentence: string;
  earlier: boolean;
}

interface Lane {
  name: string;
  spans: [number, number][];
}

interface HeapMap {
  cellSize: number;
  addresses: number[];
  spaces: string[];
  frames: Frame[];
}

interface Frame {
  time: number;
  pause: number;
  caption: string;
  used: number;
  live: number;
  ages: number[];
  cells: string;
}

interface Closeup {
  pause: number;
  addresses: number[];
  sizes: number[];
  targets: number[][];
  roots: number[];
  marked: number[];
  steps: number[];
}

/** What the playground offers. */
interface Choices {
  collectors: { name: string; summary: string; generational: boolean }[];
  workloads: {
    name: string;
    summary: string;
    heapBytes: number;
    liveKey?: string;
    rateKey?: string;
  }[];
}
