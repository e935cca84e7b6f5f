// The JSON of report.Data. Times are nanoseconds and sizes are bytes.

interface ReportData {
  summary: Summary;
  command: string;
  notes: string[];
  pauses: Pause[];
  threads: Lane[];
  phases: Lane[];
  map: HeapMap;
  closeups: Closeup[];
  charts: { title: string; caption: string; svg: string }[];
  percentiles: { kind: string; count: number; median: number; p99: number; longest: number }[];
}

interface Summary {
  collector: string;
  workload: string;
  outcome: string;
  maxHeapBytes: number;
  elapsedNs: number;
  pausedNs: number;
  maxPauseNs: number;
  pauses: number;
  allocatedBytes: number;
  liveBytes: number;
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
  collectors: { name: string; summary: string }[];
  workloads: {
    name: string;
    summary: string;
    heapBytes: number;
    liveKey?: string;
    rateKey?: string;
  }[];
}
