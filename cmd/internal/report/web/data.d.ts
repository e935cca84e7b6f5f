// The JSON of report.Data. Times are nanoseconds and sizes are bytes.

interface ReportData {
  title: string;
  /** A word or two for the run in a comparison. */
  name?: string;
  summary: Summary;
  command: string;
  /** Why the run ran out of memory, or "". */
  shortage: string;
  failure: Failure | null;
  elapsed: number;
  /** The time until the workload ended or was stopped, and as the shutdown, the time in pauses after that. */
  workload: { throughput: number; maxPause: number; shutdown: number; end: number; stopped: boolean };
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
  trends: Trends;
  /** It is null if no one looked for trouble. */
  findings: Finding[] | null;
  /** Only the report of a real log has this. */
  log: LogData | null;
}

interface Failure {
  kind: "out-of-memory" | "check";
  story: string[] | null;
  /** The pause in or after which the run failed, or 0. */
  pause: number;
}

/** A run's part of the address. What is left out is as the view opens by itself. */
interface ViewState {
  pause?: string;
  frame?: string;
  colour?: string;
  step?: string;
  object?: string;
  zoom?: string;
}

/** Values against times, which never fall. */
type Line = [time: number, value: number][];

type Ranges = [time: number, least: number, most: number][];

interface Trends {
  /** The young generation is balanced's eden. */
  regions: boolean;
  young: Generation;
  old: Generation;
  /** Running totals. */
  allocated: Line;
  promoted: Line;
}

interface Generation {
  used: Line;
  size: Line;
}

interface Finding {
  kind: string;
  summary: string;
  advice: string;
  evidence: Evidence[] | null;
}

interface Evidence {
  pause?: number;
  timeNs: number;
  timestamp?: string;
  text: string;
}

interface LogData {
  remarks: string[];
  /** The log is one pause from end to end. */
  onlyAPause: boolean;
  /** A number that the log does not tell is 0. */
  machine: { cpus: number; gcThreads: number; memory: number; options: string[] };
  /** The log's local date at some times, in Unix milliseconds as if its zone were UTC. */
  dates: [time: number, date: number][];
  /** By the pause's number. It is null if the events came without the log's text. */
  stanzas: Record<number, Stanza | undefined> | null;
  /** Only metronome has these. */
  heartbeats: { all: Quanta; byPhase: Quanta[]; beats: Quanta[] } | null;
}

interface Stanza {
  earlier?: string;
  text: string;
  cut?: boolean;
}

/** The sum of one or more heartbeats. Both figures of free memory are 0 if the log does not tell. */
interface Quanta {
  phase?: string;
  end: number;
  heartbeats: number;
  count: number;
  total: number;
  shortest: number;
  longest: number;
  longestWait: number;
  leastFree: number;
  mostFree: number;
}

/** How far the axes reach. The page works these out. */
interface Scales {
  /** 0 if each run has a time axis of its own length. */
  elapsed: number;
  heap: number;
  pause: number;
  trends: Record<string, number>;
  charts: Record<string, [first: number, last: number]>;
}

/** A figure is null if the run's recording or log cannot tell it. */
interface Summary {
  collector: string | null;
  workload: string | null;
  seed: number | null;
  outcome: string | null;
  maxHeapBytes: number | null;
  elapsedNs: number | null;
  pausedNs: number | null;
  maxPauseNs: number | null;
  pauses: number | null;
  allocatedObjects: number | null;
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
  /** 0 if the heap's figures are not known. */
  total: number;
  detail?: Detail;
  /** Any of "back-out", "abort" and "compaction". */
  troubles?: string[];
  /** The run failed before the pause's end. */
  cutShort?: boolean;
}

interface Detail {
  events: HookEvent[] | null;
  reasons: Reason[] | null;
  omitted: number;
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
  routine: boolean;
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
  /** 0 between pauses. */
  pause: number;
  /** How many pauses had ended. */
  after: number;
  caption: string;
  used: number;
  /** It is null if the heap was broken. */
  live: number | null;
  /** The run failed here. */
  fails?: boolean;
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
  /** Each begins after so many steps. */
  chapters: { step: number; name: string }[];
  /** The objects that a failed check names, or -1. Nearby says that only those near them are listed. */
  loss?: { holder: number; lost: number; nearby: boolean };
}
