// What passes between a page and the Go code.

interface Route {
  /** The file that a worker runs, or "" if a server answers. */
  program: string;
  seconds: number;
}

interface Job {
  operation: string;
  search: string;
  body: Blob;
}

interface Outcome {
  reply: string;
  memory: number;
}

interface Refusal {
  refused: string;
}

// What a worker has in its scope.
declare function importScripts(...files: string[]): void;
declare function heapsimAnswer(operation: string, search: string, body: Blob): string;
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
