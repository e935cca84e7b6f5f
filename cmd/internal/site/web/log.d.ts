// What passes between the log's page and cmd/internal/logpage.

/** The files as a request carries them: a name and a size for each, and their bytes one after another. */
interface PackedLog {
  query: [string, string][];
  body: Blob;
}

interface LoggedRun {
  files: string[];
  started: string;
  collector: string | null;
  pauses: number;
  elapsedNs: number;
}

interface ReadLogs {
  runs: LoggedRun[];
  reports: ReportData[];
}

interface Fitted {
  unfit: string;
  model: { yaml: string };
  own: { policy: string; heap: number; nursery: number };
  policies: { name: string; hasNursery: boolean }[];
  table: { name: string; real: string; simulated: string; difference: string }[];
  unknowns: { what: string; settle: string }[];
  flaw: string;
  file: string;
  command: string;
}

interface PredictedRanges {
  figures: { name: string; range: string }[];
  outcome: string;
  models: number;
  outOfMemory: number;
}
